package dev.yonder.internal.transport.shm;

import dev.yonder.internal.transport.Link;

/**
 * The format of a ring, which carries messages from one writer to one reader.
 *
 * <pre>
 * A record, 32-byte aligned, which never wraps:
 *
 * bit 0          24         48        64
 *     +----------+----------+---------+-------------+---------+
 *     |  length  |    id    |   lap   | the message | padding |
 *     +----------+----------+---------+-------------+---------+
 *
 * The control block, apart from the records:
 *
 *   0  the position up to which all was read        by the reader
 * 128  1 if the writer waits for room               by both, seldom
 * 136  1 after the writer's last, 2 if it gave up   by the writer
 * 144  1 while the reader looks here in every poll  by the reader, seldom
 * 152  the length of the writer's handle, or 0      by the writer, once
 * 160  the handle of the writer's own inbox
 * </pre>
 *
 * <p>Length, id and lap are the ready word, which the writer stores last. A ready word of an earlier lap is not valid, so
 * the reader has nothing to erase, and never writes to the records' cache lines.
 */
final class RingFormat {
    static final int HEADER_BYTES = 8;
    static final int ALIGNMENT = 32;

    /** The id of a record that only fills the rest of a lap. */
    static final int PADDING = Link.IDS;

    /**
     * The id of a fragment of a message too large for the ring. Its first word has the message's id (high half) and
     * size (low half).
     */
    static final int FRAGMENT = Link.IDS + 1;

    static final long READ_POSITION = 0;
    static final long WRITER_WAITS = 128;
    static final long ENDED = 136;
    static final long POLLED = 144;
    static final long HANDLE_BYTES = 152;
    static final long HANDLE = 160;
    static final long CONTROL_BYTES = 256;

    /** The values at {@link #ENDED}. */
    static final long FINISHED = 1;

    static final long GIVEN_UP = 2;

    /** A shorter copy does not start the prefetcher. */
    private static final int LONG_BYTES = 512;

    private static final int MOST_GAP_BYTES = 1024;
    private static final int RING_BYTES_PER_GAP_BYTE = 256;
    private static final int ID_SHIFT = 24;
    private static final int LAP_SHIFT = 48;
    private static final int FIELD_MASK = (1 << ID_SHIFT) - 1;

    private RingFormat() {}

    static long readyWord(long lap, int id, int length) {
        return lapBits(lap) | (long) id << ID_SHIFT | length;
    }

    static boolean isReady(long word, long lap) {
        return (word ^ lapBits(lap)) >>> LAP_SHIFT == 0;
    }

    static int id(long readyWord) {
        return (int) (readyWord >>> ID_SHIFT) & FIELD_MASK;
    }

    static int length(long readyWord) {
        return (int) readyWord & FIELD_MASK;
    }

    /** The room that a message takes, in a ring whose {@link #gapBytes} are given. */
    static int recordBytes(int length, int gapBytes) {
        return ((HEADER_BYTES + length + ALIGNMENT - 1) & -ALIGNMENT) + (length < LONG_BYTES ? 0 : gapBytes);
    }

    /**
     * The further padding behind a long message. The reader's core prefetches beyond the end of what it copies. Were the next
     * record there, the writer would have to take each of its cache lines back.
     */
    static int gapBytes(long ringBytes) {
        return (int) Math.min(MOST_GAP_BYTES, ringBytes / RING_BYTES_PER_GAP_BYTE) & -ALIGNMENT;
    }

    /** The top bit is set so that zeroed memory is never ready. */
    private static long lapBits(long lap) {
        return lap << LAP_SHIFT | Long.MIN_VALUE;
    }
}
