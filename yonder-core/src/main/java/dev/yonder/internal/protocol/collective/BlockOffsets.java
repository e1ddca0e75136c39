package dev.yonder.internal.protocol.collective;

/** Where each of some blocks begins that follow each other from 0, and where the last ends. The object is used again. */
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

    /** So many blocks, for which the caller {@link #set}s the starts and the end. */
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

    /** The size of so many blocks from the first on. */
    long bytes(int first, int count) {
        return at(first + count) - at(first);
    }
}
