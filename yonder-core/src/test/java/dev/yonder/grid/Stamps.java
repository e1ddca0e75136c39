package dev.yonder.grid;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Says what each stored site of a block must hold after an exchange, with no help from the code that does the exchange. */
final class Stamps {
    /** For each stored site, the site of the lattice that it mirrors, or NONE if no exchange may write it. */
    private final long[] origins;

    private final boolean[] owned;

    Stamps(Block block, Lattice sites, boolean corners) {
        int[] sizes = new int[sites.dimensions()];
        Arrays.setAll(sizes, block.stored()::size);
        Lattice stored = Lattice.of(sizes);
        origins = new long[block.length()];
        owned = new boolean[block.length()];
        for (int index = 0; index < origins.length; index++) {
            int[] at = stored.coordinatesOf(index);
            int outside = 0;
            for (int dimension = 0; dimension < at.length; dimension++) {
                at[dimension] += block.stored().from(dimension);
                Box box = block.owned();
                outside += at[dimension] < box.from(dimension) || at[dimension] >= box.to(dimension) ? 1 : 0;
            }
            owned[index] = outside == 0;
            origins[index] = corners || outside <= 1 ? sites.pointAt(at) : Grid.NONE;
        }
    }

    void stamp(long[] field, long step) {
        for (int index = 0; index < field.length; index++) {
            if (owned[index]) {
                field[index] = stampOf(index, step);
            }
        }
    }

    void check(long[] field, long step) {
        for (int index = 0; index < field.length; index++) {
            if (field[index] != stampOf(index, step)) {
                throw new AssertionError("in step %d, index %d holds %x, not %x"
                        .formatted(step, index, field[index], stampOf(index, step)));
            }
        }
    }

    /** Gives the bytes of a field before or after an exchange. */
    MemorySegment bytes(long siteBytes, long step, boolean withGhosts) {
        MemorySegment field = MemorySegment.ofArray(new byte[(int) (origins.length * siteBytes)]);
        for (long offset = 0; offset < field.byteSize(); offset++) {
            int index = (int) (offset / siteBytes);
            if (owned[index] || (withGhosts && origins[index] != Grid.NONE)) {
                long mixed = (stampOf(index, step) * siteBytes + offset % siteBytes) * 0x9e3779b97f4a7c15L;
                field.set(JAVA_BYTE, offset, (byte) (mixed >>> 56));
            }
        }
        return field;
    }

    private long stampOf(int index, long step) {
        return origins[index] == Grid.NONE ? 0 : step << 32 | origins[index];
    }
}
