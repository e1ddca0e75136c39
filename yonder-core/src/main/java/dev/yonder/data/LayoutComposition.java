package dev.yonder.data;

/** Builds layouts from layouts: checks the arguments and works out the types and bounds. */
final class LayoutComposition {
    private LayoutComposition() {}

    static Layout repeat(Layout layout, long count, long stride) {
        requireNotNegative(count, "count");
        if (count == 0) {
            return empty(layout);
        }
        try {
            long reach = Math.multiplyExact(count - 1, stride);
            return new Layout(
                    Shape.repeat(layout.shape(), count, stride),
                    layout.type().orElse(null),
                    Math.multiplyExact(layout.elements(), count),
                    Math.addExact(layout.lowestByte(), Math.min(0, reach)),
                    Math.addExact(layout.lowerBound(), Math.min(0, reach)),
                    Math.addExact(layout.extent(), Math.absExact(reach)));
        } catch (ArithmeticException e) {
            throw tooLarge(count + " copies, " + stride + " bytes apart, of " + layout.bytes() + " bytes");
        }
    }

    static Layout indexed(Layout element, long[] starts, long[] lengths) {
        requireSameLength(starts.length, "starts", lengths.length, "lengths");
        if (starts.length == 0) {
            return empty(element);
        }
        long[] offsets = new long[starts.length];
        Layout[] blocks = new Layout[starts.length];
        for (int i = 0; i < starts.length; i++) {
            offsets[i] = extents(starts[i], element.extent());
            blocks[i] = i > 0 && lengths[i] == lengths[i - 1] ? blocks[i - 1] : element.repeat(lengths[i]);
        }
        return struct(offsets, blocks);
    }

    static Layout subArray(Layout element, long[] dimensions, long[] starts, long[] lengths) {
        requireSameLength(dimensions.length, "dimensions", starts.length, "starts");
        requireSameLength(dimensions.length, "dimensions", lengths.length, "lengths");
        Layout layout = element;
        long stride = element.extent();
        for (int axis = dimensions.length - 1; axis >= 0; axis--) {
            requireNotNegative(dimensions[axis], "dimension");
            if (starts[axis] < 0 || lengths[axis] < 0 || lengths[axis] > dimensions[axis] - starts[axis]) {
                throw new IllegalArgumentException(lengths[axis] + " elements from " + starts[axis]
                        + " do not lie within the " + dimensions[axis] + " of axis " + axis);
            }
            layout = layout.repeat(lengths[axis], stride).shifted(extents(starts[axis], stride));
            stride = extents(dimensions[axis], stride);
        }
        return layout.withBounds(0, stride);
    }

    static Layout struct(long[] offsets, Layout[] parts) {
        requireSameLength(offsets.length, "offsets", parts.length, "parts");
        long lower = Long.MAX_VALUE;
        long upper = Long.MIN_VALUE;
        long lowest = Long.MAX_VALUE;
        int filled = 0;
        Layout first = null;
        try {
            for (int i = 0; i < parts.length; i++) {
                Layout part = parts[i];
                if (part.bytes() > 0 || part.extent() != 0) {
                    Layout placed = part.shifted(offsets[i]);
                    first = first == null ? part : first;
                    lower = Math.min(lower, placed.lowerBound());
                    upper = Math.max(upper, Math.addExact(placed.lowerBound(), part.extent()));
                    lowest = part.bytes() > 0 ? Math.min(lowest, placed.lowestByte()) : lowest;
                    filled += part.bytes() > 0 ? 1 : 0;
                }
            }
            if (first == null) {
                return empty(parts.length == 0 ? Layout.of(DataType.BYTE) : parts[0]);
            }
            long extent = Math.subtractExact(upper, lower);
            return filled == 0
                    ? new Layout(Shape.Run.EMPTY, first.type().orElse(null), 0, 0, lower, extent)
                    : join(offsets, parts, filled, lowest).withBounds(lower, extent);
        } catch (ArithmeticException e) {
            throw tooLarge(parts.length + " parts");
        }
    }

    /** Joins the parts that have bytes, given their number and the lowest byte of all. The bounds are left to the caller. */
    private static Layout join(long[] origins, Layout[] parts, int filled, long lowest) {
        long[] offsets = new long[filled];
        Shape[] shapes = new Shape[filled];
        DataType type = null;
        long elements = 0;
        for (int i = 0, count = 0; i < parts.length; i++) {
            Layout part = parts[i];
            if (part.bytes() > 0) {
                DataType own = part.type().orElse(null);
                type = count == 0 || own == type ? own : null;
                offsets[count] = Math.subtractExact(part.lowestByte() + origins[i], lowest);
                shapes[count++] = part.shape();
                elements = Math.addExact(elements, part.elements());
            }
        }
        return new Layout(Shape.join(offsets, shapes), type, elements, lowest, 0, 0);
    }

    static Layout shifted(Layout layout, long bytes) {
        try {
            return layout.placed(
                    Math.addExact(layout.lowestByte(), bytes),
                    Math.addExact(layout.lowerBound(), bytes),
                    layout.extent());
        } catch (ArithmeticException e) {
            throw tooLarge("a shift by " + bytes + " bytes from byte " + layout.lowestByte());
        }
    }

    static long extents(long count, long extent) {
        try {
            return Math.multiplyExact(count, extent);
        } catch (ArithmeticException e) {
            throw tooLarge(count + " extents of " + extent + " bytes");
        }
    }

    static IllegalArgumentException tooLarge(String what) {
        return new IllegalArgumentException("a layout is too large: " + what + " would overflow its 64-bit sizes");
    }

    private static Layout empty(Layout like) {
        return new Layout(Shape.Run.EMPTY, like.type().orElse(DataType.BYTE), 0, 0, 0, 0);
    }

    private static void requireNotNegative(long value, String name) {
        if (value < 0) {
            throw new IllegalArgumentException("a layout's " + name + " is negative: " + value);
        }
    }

    private static void requireSameLength(int length, String name, int otherLength, String otherName) {
        if (length != otherLength) {
            throw new IllegalArgumentException(
                    "a layout has " + length + " " + name + " but " + otherLength + " " + otherName);
        }
    }
}
