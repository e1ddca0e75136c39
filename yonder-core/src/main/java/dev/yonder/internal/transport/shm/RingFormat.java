package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.invoke.VarHandle;

/**
 * The format of a ring, which carries one stream from one writer to one reader.
 *
 * <pre>
 * A record, 32-byte aligned, which never wraps:    The control block, apart from the records:
 *
 * 0         4         8                              0  position up to which all was read   by the reader
 * +---------+---------+----------------+---------+ 128  1 if the writer waits for room      by both, seldom
 * | length  |   tag   | bytes          | padding | 136  1 once the stream has ended         by the writer
 * +---------+---------+----------------+---------+
 * </pre>
 *
 * <p>Length and tag are one word, the ready word, which the writer stores last. The tag is derived from the record's
 * position in the stream, so a ready word of an earlier lap is not valid and the reader has nothing to erase.
 *
 * <p>The bytes of a long record begin on the cache line after the ready word's, since aligned copies are faster.
 */
final class RingFormat {
    static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
    static final long HEADER_BYTES = 8;
    static final long ALIGNMENT = 32;
    static final long LONG_RECORD_LENGTH = 4096;

    static final long READ_POSITION = 0;
    static final long WRITER_WAITS = 128;
    static final long ENDED = 136;
    static final long CONTROL_BYTES = 256;

    private static final long LINE_BYTES = 64;

    private RingFormat() {}

    static long readyWord(long position, long length) {
        return (long) tag(position) << 32 | length;
    }

    static boolean isReady(long word, long position) {
        return (int) (word >>> 32) == tag(position);
    }

    static long length(long readyWord) {
        return (int) readyWord;
    }

    /** The distance from a record's start to its bytes. */
    static long lead(long position, long length) {
        return length < LONG_RECORD_LENGTH ? HEADER_BYTES : LINE_BYTES - (position & (LINE_BYTES - 1));
    }

    static long recordBytes(long position, long length) {
        return (lead(position, length) + length + ALIGNMENT - 1) & -ALIGNMENT;
    }

    static long shortRecordBytes(long length) {
        return (HEADER_BYTES + length + ALIGNMENT - 1) & -ALIGNMENT;
    }

    /** The length of the longest record that fits, in whole cache lines if it is a long one. */
    static long longestIn(long position, long room) {
        long length = room - HEADER_BYTES;
        return length < LONG_RECORD_LENGTH ? length : (room - lead(position, length)) & -LINE_BYTES;
    }

    /** The top bit is set so that zeroed memory is never ready. */
    private static int tag(long position) {
        return (int) (position >>> 5) | Integer.MIN_VALUE;
    }
}
