package dev.yonder.internal.protocol.collective;

/** The offsets of consecutive blocks that start at 0, and the end of the last. Instances are reused. */
final class BlockOffsets {
    private static final long[] NO_TABLE = {};

    private long[] table = NO_TABLE;
    private boolean listed;
    private long each;
    private long total;

    /** Blocks of one size, of which the last ones may be short or empty. */
    BlockOffsets every(long blockBytes, long totalBytes) {
        listed = false;
        each = blockBytes;
        total = totalBytes;
        return this;
    }

    /**
     * Prepares for {@code count} blocks of any sizes. The caller then {@linkplain #set sets} each offset and the end.
     */
    BlockOffsets listed(int count) {
        listed = true;
        if (table.length <= count) {
            table = new long[count + 1];
        }
        return this;
    }

    void set(int index, long start) {
        table[index] = start;
    }

    long at(int index) {
        return listed ? table[index] : Math.min(index * each, total);
    }

    /** The total size of {@code count} blocks, starting with block {@code first}. */
    long bytes(int first, int count) {
        return at(first + count) - at(first);
    }
}
