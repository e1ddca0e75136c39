package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies on the paths of small messages. Once a JVM has used several kinds of segment, the JDK's copy makes virtual calls
 * that cost more than a few words do. Testing for the exact class lets the compiler drop them.
 */
public final class Copies {
    private static final Class<?> NATIVE = MemorySegment.NULL.getClass();
    private static final long LONGEST_BY_WORDS = 32;

    private Copies() {}

    /** Copies between ranges that lie within their segments and do not overlap. */
    public static void copy(MemorySegment source, long from, MemorySegment destination, long to, long bytes) {
        if (bytes < Long.BYTES
                || bytes > LONGEST_BY_WORDS
                || source.getClass() != NATIVE
                || destination.getClass() != NATIVE) {
            copyAny(source, from, destination, to, bytes);
            return;
        }
        long last = bytes - Long.BYTES;
        destination.set(JAVA_LONG_UNALIGNED, to + last, source.get(JAVA_LONG_UNALIGNED, from + last));
        if (last > 0) {
            copyLeadingWords(source, from, destination, to, last);
        }
    }

    private static void copyLeadingWords(
            MemorySegment source, long from, MemorySegment destination, long to, long bytes) {
        destination.set(JAVA_LONG_UNALIGNED, to, source.get(JAVA_LONG_UNALIGNED, from));
        if (bytes > Long.BYTES) {
            destination.set(JAVA_LONG_UNALIGNED, to + 8, source.get(JAVA_LONG_UNALIGNED, from + 8));
        }
        if (bytes > 2 * Long.BYTES) {
            destination.set(JAVA_LONG_UNALIGNED, to + 16, source.get(JAVA_LONG_UNALIGNED, from + 16));
        }
    }

    private static void copyAny(MemorySegment source, long from, MemorySegment destination, long to, long bytes) {
        MemorySegment.copy(source, from, destination, to, bytes);
    }
}
