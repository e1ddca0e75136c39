package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.Arena;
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

    /** Shorter copies are made often enough to be compiled soon. */
    private static final long LONG_COPY_BYTES = 8 << 10;

    /** A view does not tell that its memory is mapped, so such views have this arena, which never closes, as their mark. */
    private static final Arena OF_FILES = Arena.ofAuto();

    private Segments() {}

    /** The segment of an array of any primitive type but boolean. */
    public static MemorySegment ofArray(Object array) {
        // A switch on types would have a cold JVM generate a class.
        if (array instanceof double[] doubles) {
            return MemorySegment.ofArray(doubles);
        } else if (array instanceof byte[] bytes) {
            return MemorySegment.ofArray(bytes);
        } else if (array instanceof long[] longs) {
            return MemorySegment.ofArray(longs);
        } else if (array instanceof int[] ints) {
            return MemorySegment.ofArray(ints);
        } else if (array instanceof float[] floats) {
            return MemorySegment.ofArray(floats);
        }
        return array instanceof short[] shorts ? MemorySegment.ofArray(shorts) : MemorySegment.ofArray((char[]) array);
    }

    /**
     * Casts a native or mapped segment to its implementation class, so that the JIT compiler can inline its accessors.
     */
    public static MemorySegment known(MemorySegment segment) {
        return NATIVE.cast(segment);
    }

    /** A view of native memory that has no owner and never closes. It needs native access. */
    @SuppressWarnings("restricted")
    static MemorySegment viewForAnyThread(MemorySegment memory) {
        return memory.reinterpret(memory.isMapped() ? OF_FILES : Arena.global(), null);
    }

    /**
     * Whether a segment is of a file that the program has mapped. Machine code must not touch one: if the file has shrunk, only an
     * access from Java throws, and any other ends the process.
     */
    public static boolean isOfFile(MemorySegment memory) {
        return isKnown(memory)
                && (known(memory).isMapped() || known(memory).scope().equals(OF_FILES.scope()));
    }

    /** Whether a segment is native or mapped, by a test that tells the compiler its class. */
    public static boolean isKnown(MemorySegment segment) {
        return NATIVE.isInstance(segment);
    }

    /** Copies into native memory. The ranges may overlap. */
    public static void copyIn(MemorySegment source, long sourceOffset, MemorySegment part, long offset, long bytes) {
        if (bytes == Long.BYTES) {
            copyWordIn(source, sourceOffset, part, offset);
        } else {
            copyApart(source, sourceOffset, part, offset, bytes);
        }
    }

    /** Copies out of native memory. The ranges may overlap. */
    public static void copyOut(MemorySegment part, long offset, MemorySegment result, long resultOffset, long bytes) {
        if (bytes == Long.BYTES) {
            copyWordOut(part, offset, result, resultOffset);
        } else {
            copyApart(part, offset, result, resultOffset, bytes);
        }
    }

    static void copyWordIn(MemorySegment source, long sourceOffset, MemorySegment part, long offset) {
        known(part).set(JAVA_LONG_UNALIGNED, offset, load(source, sourceOffset));
    }

    static void copyWordOut(MemorySegment part, long offset, MemorySegment result, long resultOffset) {
        store(result, resultOffset, known(part).get(JAVA_LONG_UNALIGNED, offset));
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

    /**
     * Rounds a long copy down to an odd length. Until C2 has compiled a copy, the JVM moves aligned ranges word by word at a
     * third of the speed of {@code memmove}, which it calls only for odd lengths. So the last byte is copied separately.
     */
    static long oddPart(long bytes) {
        return bytes < LONG_COPY_BYTES ? bytes : bytes - 1 | 1;
    }

    /** Whether a range of a segment shares a byte with a range of native addresses. */
    public static boolean reaches(MemorySegment memory, long offset, long bytes, long address, long addressedBytes) {
        long start = memory.address() + offset;
        return start + bytes > address && start < address + addressedBytes && memory.isNative();
    }

    /** Copies between segments that do not overlap, as fast in a cold JVM as in a warm one. */
    static void copyDisjoint(MemorySegment source, long from, MemorySegment destination, long to, long bytes) {
        long odd = oddPart(bytes);
        if (odd != bytes) {
            copyApart(source, from + odd, destination, to + odd, 1);
        }
        copyApart(source, from, destination, to, odd);
    }
}
