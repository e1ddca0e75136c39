package dev.yonder.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A layout beside its model: the offset of every byte of its packed form, and its bounds. */
record ModelLayout(Layout layout, List<Long> offsets, long lower, long upper) {
    static ModelLayout of(DataType type) {
        List<Long> offsets = new ArrayList<>();
        for (long i = 0; i < type.bytes(); i++) {
            offsets.add(i);
        }
        return new ModelLayout(Layout.of(type), offsets, 0, type.bytes());
    }

    static DataType anyInteger(Random random) {
        return List.of(DataType.BYTE, DataType.SHORT, DataType.INT, DataType.LONG)
                .get(random.nextInt(4));
    }

    static ModelLayout random(Random random, int depth) {
        if (depth == 0) {
            return of(anyInteger(random));
        }
        ModelLayout child = random(random, depth - 1);
        long reach = Math.abs(child.upper - child.lower) * 3 + 9;
        int count = random.nextInt(20) == 0 ? 0 : random.nextInt(1, 6);
        long distance = random.nextLong(-reach, reach);
        return switch (random.nextInt(6)) {
            case 0 -> child.repeated(child.layout.repeat(count), count, child.upper - child.lower);
            case 1, 2 -> child.repeated(child.layout.repeat(count, distance), count, distance);
            case 3 -> new ModelLayout(child.layout.withBounds(-3, distance), child.offsets, -3, distance - 3);
            default -> {
                List<ModelLayout> parts = new ArrayList<>();
                for (int i = 0; i < count; i++) {
                    parts.add(random.nextBoolean() ? child : random(random, random.nextInt(depth)));
                }
                long[] origins = random.longs(count, -2 * reach, 2 * reach).toArray();
                Layout[] layouts = parts.stream().map(ModelLayout::layout).toArray(Layout[]::new);
                yield joined(Layout.struct(origins, layouts), origins, parts);
            }
        };
    }

    /** Runs of 1 to 40 bytes, which mostly ascend and now and then overlap. */
    static ModelLayout runs(Random random, int count) {
        List<ModelLayout> parts = new ArrayList<>();
        long[] origins = new long[count];
        ModelLayout one = of(DataType.BYTE);
        for (int i = 0, at = 0; i < count; i++) {
            int bytes = random.nextInt(1, 41);
            parts.add(one.repeated(one.layout.repeat(bytes), bytes, 1));
            origins[i] = at;
            at += bytes + random.nextInt(-1, 20);
        }
        return joined(
                Layout.struct(origins, parts.stream().map(ModelLayout::layout).toArray(Layout[]::new)), origins, parts);
    }

    ModelLayout repeated(Layout result, int count, long stride) {
        List<Long> all = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            for (long offset : offsets) {
                all.add(offset + i * stride);
            }
        }
        long reach = (count - 1) * stride;
        return count == 0
                ? new ModelLayout(result, all, 0, 0)
                : new ModelLayout(result, all, lower + Math.min(0, reach), upper + Math.max(0, reach));
    }

    private static ModelLayout joined(Layout result, long[] origins, List<ModelLayout> parts) {
        List<Long> all = new ArrayList<>();
        long lower = Long.MAX_VALUE;
        long upper = Long.MIN_VALUE;
        for (int i = 0; i < origins.length; i++) {
            ModelLayout part = parts.get(i);
            for (long offset : part.offsets) {
                all.add(offset + origins[i]);
            }
            if (!part.offsets.isEmpty() || part.upper != part.lower) {
                lower = Math.min(lower, part.lower + origins[i]);
                upper = Math.max(upper, part.upper + origins[i]);
            }
        }
        return lower == Long.MAX_VALUE
                ? new ModelLayout(result, all, 0, 0)
                : new ModelLayout(result, all, lower, upper);
    }

    static List<Long> offsetsOf(Layout layout) {
        List<Long> offsets = new ArrayList<>();
        layout.forEachRun(0, layout.bytes(), (offset, position, bytes) -> {
            if (position != offsets.size() || bytes <= 0) {
                throw new AssertionError(bytes + " bytes at position " + position + " after " + offsets.size());
            }
            for (long i = 0; i < bytes; i++) {
                offsets.add(offset + i);
            }
        });
        return offsets;
    }
}
