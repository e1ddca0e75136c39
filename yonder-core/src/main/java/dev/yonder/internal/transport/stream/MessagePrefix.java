package dev.yonder.internal.transport.stream;

/**
 * The word that stands before each message in a stream. Messages follow each other with no padding.
 *
 * <pre>
 * bit 0              24        32                  64
 *     +--------------+---------+-------------------+
 *     |      id      |  apart  | bytes that follow |
 *     +--------------+---------+-------------------+
 * </pre>
 *
 * <p>"Apart" is 0 for a message that is handed over whole. Otherwise it is 1 more than the number of 64-bit words in the
 * header, and the rest is a payload that goes straight to its place.
 */
final class MessagePrefix {
    static final int BYTES = Long.BYTES;

    /** The most payload that is sent apart in one message, so that other kinds of traffic get between. */
    static final int PIECE_BYTES = 1 << 20;

    private static final int APART_SHIFT = 24;

    private MessagePrefix() {}

    static long whole(int id, int bytes) {
        return id | (long) bytes << Integer.SIZE;
    }

    static long apart(int id, int headerBytes, int payloadBytes) {
        return whole(id, headerBytes + payloadBytes) | (long) (headerBytes / Long.BYTES + 1) << APART_SHIFT;
    }

    static int id(long prefix) {
        return (int) prefix & (1 << APART_SHIFT) - 1;
    }

    static boolean isApart(long prefix) {
        return (int) prefix >>> APART_SHIFT != 0;
    }

    static int headerBytes(long prefix) {
        return (((int) prefix >>> APART_SHIFT) - 1) * Long.BYTES;
    }

    static long bytes(long prefix) {
        return prefix >>> Integer.SIZE;
    }
}
