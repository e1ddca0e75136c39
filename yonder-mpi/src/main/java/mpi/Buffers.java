package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** Views of a program's arrays and buffers as memory. */
final class Buffers {
    private static final int LARGEST_BYTE_ARRAY = Integer.MAX_VALUE - 8;

    private Buffers() {}

    /** Gives all of a buffer, whatever its position and limit. Booleans have no view, so they are copied to bytes. */
    static MemorySegment memoryOf(@Nullable Object buffer) {
        if (buffer instanceof Buffer view) {
            return MemorySegment.ofBuffer(
                    view.remaining() == view.capacity()
                            ? view
                            : view.duplicate().clear());
        }
        return buffer == null ? MemorySegment.NULL : ofArray(buffer);
    }

    private static MemorySegment ofArray(Object buffer) {
        return switch (buffer) {
            case double[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case byte[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case float[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case boolean[] array -> bytesOf(array);
            default ->
                throw new Misuse(
                        MPI.ERR_BUFFER,
                        "a buffer is a primitive array or a java.nio.Buffer, not a "
                                + buffer.getClass().getTypeName());
        };
    }

    private static MemorySegment bytesOf(boolean[] flags) {
        byte[] bytes = new byte[flags.length];
        for (int i = 0; i < flags.length; i++) {
            bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        return MemorySegment.ofArray(bytes);
    }

    /** Copies a range of bytes back to the booleans that they stand for. */
    static void store(MemorySegment bytes, long start, long length, boolean[] flags) {
        for (int i = (int) start; i < start + length; i++) {
            flags[i] = bytes.get(JAVA_BYTE, i) != 0;
        }
    }

    /** Gives the first bytes, which must be there. */
    static MemorySegment first(MemorySegment memory, long bytes) {
        if (memory.byteSize() == bytes) {
            return memory;
        }
        requireRoom(memory, 0, bytes);
        return memory.asSlice(0, bytes);
    }

    static void requireRoom(MemorySegment memory, long start, long end) {
        if (start < 0 || end > memory.byteSize()) {
            throw new Misuse(
                    MPI.ERR_BUFFER,
                    "the call needs bytes " + start + " to " + end + " of a buffer that has " + memory.byteSize());
        }
    }

    /** Makes heap memory that is aligned for every type. */
    static MemorySegment scratch(long bytes) {
        return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                .asSlice(0, bytes);
    }

    /** Makes memory in an array of a buffer's type, since reductions and accumulates check an array's type. */
    static MemorySegment scratchLike(MemorySegment buffer, long bytes) {
        Object array = buffer.heapBase().orElse(null);
        if (array == null || array instanceof byte[]) {
            return bytes <= LARGEST_BYTE_ARRAY
                    ? MemorySegment.ofArray(new byte[(int) bytes])
                    : Arena.ofAuto().allocate(bytes, Long.BYTES);
        }
        int length = Math.toIntExact(Math.ceilDiv(bytes, arrayElementBytes(array)));
        return ofArray(Array.newInstance(array.getClass().getComponentType(), length))
                .asSlice(0, bytes);
    }

    private static int arrayElementBytes(Object array) {
        return switch (array) {
            case char[] _, short[] _ -> Short.BYTES;
            case int[] _, float[] _ -> Integer.BYTES;
            default -> Long.BYTES;
        };
    }

    static int elementBytes(Buffer buffer) {
        return switch (buffer) {
            case ByteBuffer _ -> Byte.BYTES;
            case CharBuffer _, ShortBuffer _ -> Short.BYTES;
            case IntBuffer _, FloatBuffer _ -> Integer.BYTES;
            default -> Long.BYTES;
        };
    }
}
