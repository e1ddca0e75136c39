package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies for the hot paths. Once several classes of segment are in use, the JDK reaches a segment of unknown class by
 * virtual calls, which cost more than a small copy. A cast tells the compiler the class.
 */
public final class Segments {
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();
    private static final Class<? extends MemorySegment> LONGS =
            MemorySegment.ofArray(new long[0]).getClass();
    private static final Class<? extends MemorySegment> DOUBLES =
            MemorySegment.ofArray(new double[0]).getClass();

    private Segments() {}

    /** The segment of an array of any primitive type but boolean. */
    public static MemorySegment ofArray(Object array) {
        return switch (array) {
            case byte[] bytes -> MemorySegment.ofArray(bytes);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            case char[] chars -> MemorySegment.ofArray(chars);
            case int[] ints -> MemorySegment.ofArray(ints);
            case long[] longs -> MemorySegment.ofArray(longs);
            case float[] floats -> MemorySegment.ofArray(floats);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }

    /**
     * Casts a native or mapped segment to its implementation class, so that the JIT compiler can inline its accessors.
     */
    public static MemorySegment known(MemorySegment segment) {
        return NATIVE.cast(segment);
    }

    /** Whether a segment is native or mapped, by a test that tells the compiler its class. */
    public static boolean isKnown(MemorySegment segment) {
        return NATIVE.isInstance(segment);
    }

    /** Copies into native memory. */
    public static void copyIn(MemorySegment source, long sourceOffset, MemorySegment part, long offset, long bytes) {
        if (bytes == Long.BYTES) {
            known(part).set(JAVA_LONG_UNALIGNED, offset, load(source, sourceOffset));
        } else {
            copyApart(source, sourceOffset, part, offset, bytes);
        }
    }

    /** Copies out of native memory. */
    public static void copyOut(MemorySegment part, long offset, MemorySegment result, long resultOffset, long bytes) {
        if (bytes == Long.BYTES) {
            store(result, resultOffset, known(part).get(JAVA_LONG_UNALIGNED, offset));
        } else {
            copyApart(part, offset, result, resultOffset, bytes);
        }
    }

    private static long load(MemorySegment source, long offset) {
        if (NATIVE.isInstance(source)) {
            return NATIVE.cast(source).get(JAVA_LONG_UNALIGNED, offset);
        } else if (LONGS.isInstance(source)) {
            return LONGS.cast(source).get(JAVA_LONG_UNALIGNED, offset);
        } else if (DOUBLES.isInstance(source)) {
            return DOUBLES.cast(source).get(JAVA_LONG_UNALIGNED, offset);
        }
        return source.get(JAVA_LONG_UNALIGNED, offset);
    }

    private static void store(MemorySegment result, long offset, long bits) {
        if (NATIVE.isInstance(result)) {
            NATIVE.cast(result).set(JAVA_LONG_UNALIGNED, offset, bits);
        } else if (LONGS.isInstance(result)) {
            LONGS.cast(result).set(JAVA_LONG_UNALIGNED, offset, bits);
        } else if (DOUBLES.isInstance(result)) {
            DOUBLES.cast(result).set(JAVA_LONG_UNALIGNED, offset, bits);
        } else {
            result.set(JAVA_LONG_UNALIGNED, offset, bits);
        }
    }

    /**
     * An out-of-line {@link MemorySegment#copy}. The JDK forces that method inline, which makes kilobytes of code at
     * each call site. The launcher's compiler hints keep this wrapper from being inlined.
     */
    public static void copyApart(MemorySegment source, long from, MemorySegment destination, long to, long bytes) {
        if (NATIVE.isInstance(source) && NATIVE.isInstance(destination)) {
            MemorySegment.copy(known(source), from, known(destination), to, bytes);
        } else {
            MemorySegment.copy(source, from, destination, to, bytes);
        }
    }
}
