package dev.yonder.internal.protocol.mailbox;

/**
 * The format of one round's records from one sender to one receiver: a stream of words, cut into batches anywhere. Records
 * of one size that follow each other make a run under one header, and each is padded to whole words.
 *
 * <pre>
 *  bit 0                             48        64
 *      +-----------------------------+---------+
 *      |      bytes of a record      | records |
 *      +-----------------------------+---------+
 *      |  the records                          |
 *      +---------------------------------------+
 * </pre>
 */
final class RecordFormat {
    private static final int COUNT_SHIFT = 48;

    /** What a header grows by for each record. */
    static final long ONE = 1L << COUNT_SHIFT;

    static final int LONGEST_RUN = 0xFFFF;

    private RecordFormat() {}

    static long bytes(long header) {
        return header & ONE - 1;
    }

    static int count(long header) {
        return (int) (header >>> COUNT_SHIFT);
    }
}
