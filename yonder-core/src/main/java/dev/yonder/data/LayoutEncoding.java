package dev.yonder.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.data.Shape.Parts;
import dev.yonder.data.Shape.Repeat;
import dev.yonder.data.Shape.Run;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * The binary form of a layout. Every field is a zigzag number in groups of seven bits, lowest group first.
 *
 * <pre>
 * MAGIC VERSION type(ordinal, or -1 if mixed) elements lowestByte lowerBound extent shape...
 *
 * shape: RUN    bytes
 *        REPEAT count stride child
 *        PARTS  count (offset - previous offset, child)...
 * </pre>
 *
 * A child is the number of an earlier shape, and the last shape is the whole; an empty layout has none. Equal shapes
 * are written once, so the form is canonical and stays small however often a part is reused.
 */
final class LayoutEncoding {
    private static final int MAGIC = 0x2C;
    private static final int VERSION = 1;
    private static final int MIXED = -1;
    private static final int RUN = 0;
    private static final int REPEAT = 1;
    private static final int PARTS = 2;

    /** A type is sent as its place in this list, so a change of their order needs a new version. */
    private static final List<DataType> TYPES = List.of(DataType.values());

    private LayoutEncoding() {}

    static byte[] encode(Layout layout) {
        Writer writer = new Writer();
        int type = layout.type().map(TYPES::indexOf).orElse(MIXED);
        write(writer.output, MAGIC, VERSION, type, layout.elements());
        write(writer.output, layout.lowestByte(), layout.lowerBound(), layout.extent());
        if (layout.bytes() > 0) {
            writer.number(layout.shape());
        }
        return writer.output.toByteArray();
    }

    static Layout decode(MemorySegment description) {
        Reader reader = new Reader(description);
        try {
            return reader.layout();
        } catch (ArithmeticException e) {
            throw reader.bad("a size overflows 64 bits");
        }
    }

    private static void write(ByteArrayOutputStream output, long... values) {
        for (long value : values) {
            long bits = (value << 1) ^ (value >> 63);
            for (; (bits & ~0x7FL) != 0; bits >>>= 7) {
                output.write((int) bits | 0x80);
            }
            output.write((int) bits);
        }
    }

    private static final class Writer {
        final ByteArrayOutputStream output = new ByteArrayOutputStream();
        private final IdentityHashMap<Shape, Integer> visited = new IdentityHashMap<>();
        private final Map<ByteBuffer, Integer> written = new HashMap<>();

        int number(Shape shape) {
            Integer number = visited.get(shape);
            if (number == null) {
                byte[] fields = fields(shape);
                int next = written.size();
                number = written.computeIfAbsent(ByteBuffer.wrap(fields), _ -> next);
                if (number == next) {
                    output.writeBytes(fields);
                }
                visited.put(shape, number);
            }
            return number;
        }

        private byte[] fields(Shape shape) {
            ByteArrayOutputStream fields = new ByteArrayOutputStream();
            switch (shape) {
                case Run run -> write(fields, RUN, run.bytes);
                case Repeat repeat -> write(fields, REPEAT, repeat.count, repeat.stride, number(repeat.child));
                case Parts parts -> {
                    write(fields, PARTS, parts.count);
                    for (int i = 0; i < parts.children.length; i++) {
                        write(
                                fields,
                                parts.offsets[i] - (i == 0 ? 0 : parts.offsets[i - 1]),
                                number(parts.children[i]));
                    }
                }
            }
            return fields.toByteArray();
        }
    }

    /** Builds shapes with the factories that users' layouts come from, so that the same checks hold. */
    private static final class Reader {
        private final MemorySegment input;
        private final List<Shape> shapes = new ArrayList<>();
        private long position;

        Reader(MemorySegment input) {
            this.input = input;
        }

        Layout layout() {
            read("the magic number", MAGIC, MAGIC);
            read("the version", VERSION, VERSION);
            int ordinal = (int) read("the element type", MIXED, TYPES.size() - 1);
            DataType type = ordinal == MIXED ? null : TYPES.get(ordinal);
            long elements = read("the element count", 0, Long.MAX_VALUE);
            long lowestByte = read();
            long lowerBound = read();
            long extent = read();
            while (position < input.byteSize()) {
                shapes.add(shape());
            }
            Shape shape = shapes.isEmpty() ? Shape.Run.EMPTY : shapes.getLast();
            boolean whole = type == null
                    ? elements >= 2 && elements <= shape.bytes
                    : shape.lengthBits % type.bytes() == 0 && shape.bytes / type.bytes() == elements;
            if (!whole) {
                throw bad("its runs of " + shape.bytes + " bytes in all are not " + elements + " whole elements");
            }
            return new Layout(shape, type, elements, lowestByte, lowerBound, extent);
        }

        private Shape shape() {
            long kind = read("the kind of shape", RUN, PARTS);
            if (kind == RUN) {
                return new Run(read("the length of a run", 1, Long.MAX_VALUE));
            } else if (kind == REPEAT) {
                long count = read("the number of repeats", 2, Long.MAX_VALUE);
                long stride = read();
                return Shape.repeat(child(), count, stride);
            }
            return parts();
        }

        private Shape parts() {
            // A part takes two bytes or more, which bounds the arrays by the size of the input.
            int count =
                    (int) read("the number of parts", 2, Math.min(input.byteSize() - position, Integer.MAX_VALUE) / 2);
            long[] offsets = new long[count];
            Shape[] children = new Shape[count];
            long lowest = Long.MAX_VALUE;
            for (int i = 0; i < count; i++) {
                offsets[i] = Math.addExact(i == 0 ? 0 : offsets[i - 1], read());
                children[i] = child();
                lowest = Math.min(lowest, offsets[i]);
            }
            if (lowest != 0) {
                throw bad("the lowest part lies at " + lowest + ", not at 0");
            }
            return Shape.join(offsets, children);
        }

        private Shape child() {
            return shapes.get((int) read("the number of a child", 0, shapes.size() - 1));
        }

        private long read(String field, long lowest, long highest) {
            long value = read();
            if (value < lowest || value > highest) {
                throw bad(field + " is " + value + ", outside " + lowest + ".." + highest);
            }
            return value;
        }

        private long read() {
            long bits = 0;
            for (int shift = 0; ; shift += 7) {
                if (position == input.byteSize()) {
                    throw bad("it ends early");
                }
                int group = Byte.toUnsignedInt(input.get(JAVA_BYTE, position++));
                if (shift == 63 && group > 1) {
                    throw bad("a number has more than 64 bits");
                }
                bits |= (group & 0x7FL) << shift;
                if (group < 0x80) {
                    return (bits >>> 1) ^ -(bits & 1);
                }
            }
        }

        IllegalArgumentException bad(String cause) {
            return new IllegalArgumentException(
                    "bad layout description at byte " + position + " of " + input.byteSize() + ": " + cause);
        }
    }
}
