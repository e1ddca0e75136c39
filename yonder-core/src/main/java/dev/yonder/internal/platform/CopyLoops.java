package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Two copies that write whole cache lines without first fetching them from another core. A <em>string</em> copy is {@code rep
 * movsb}, and leaves the lines in this core's cache. A <em>streaming</em> copy has non-temporal stores, which go to memory. Compiled Java
 * uses neither, so this class maps their machine code, which needs only x86-64's baseline. Thread-safe.
 */
public final class CopyLoops implements AutoCloseable {
    /** A streaming copy needs a whole line behind the destination's unaligned start. */
    public static final int LEAST_BYTES = 128;

    /** No garbage collection can start during a call, so a long range takes several. */
    private static final long BYTES_PER_CALL = 1 << 20;

    /** Both are C functions of the destination and an offset in it, the source and an offset in it, and the length. */
    private static final String START = ""
            + "4801f7" // add rdi, rsi
            + "488d340a"; // lea rsi, [rdx + rcx]

    private static final String END = ""
            + "4c89c1" // mov rcx, r8
            + "f3a4"; // rep movsb, whose stores no later store passes

    private static final String STRING = START + END + "c3"; // ret

    private static final String STREAMING = START
            + "4889f9" // mov rcx, rdi
            + "48f7d9" // neg rcx
            + "83e13f" // and ecx, 63
            + "4929c8" // sub r8, rcx
            + "f3a4" // rep movsb, up to the start of a line
            + "f30f6f06" // movdqu xmm0, [rsi]
            + "f30f6f4e10" // movdqu xmm1, [rsi + 16]
            + "f30f6f5620" // movdqu xmm2, [rsi + 32]
            + "f30f6f5e30" // movdqu xmm3, [rsi + 48]
            + "660fe707" // movntdq [rdi], xmm0
            + "660fe74f10" // movntdq [rdi + 16], xmm1
            + "660fe75720" // movntdq [rdi + 32], xmm2
            + "660fe75f30" // movntdq [rdi + 48], xmm3
            + "4883c640" // add rsi, 64
            + "4883c740" // add rdi, 64
            + "4983e840" // sub r8, 64
            + "4983f840" // cmp r8, 64
            + "7dc8" // jge to the first movdqu
            + END
            + "0faef8" // sfence, so that no later store passes these
            + "c3"; // ret

    /** A call holds this open, so the code is never unmapped under a thread. */
    private final Arena arena = Arena.ofShared();

    private final MemorySegment string;
    private final MemorySegment streaming;

    @SuppressWarnings("restricted")
    private CopyLoops(MemorySegment code) {
        string = code.reinterpret(arena, MachineCode::unmap);
        streaming = string.asSlice(STRING.length() / 2);
    }

    /** Maps the code. Gives null on another processor, and where a security policy forbids executable memory. */
    public static @Nullable CopyLoops open() {
        MemorySegment code = MachineCode.map(HexFormat.of().parseHex(STRING + STREAMING));
        return code == null ? null : new CopyLoops(code);
    }

    /**
     * Copies between ranges that share no byte. Meanwhile an attempt to close one of their arenas throws. The first call in a JVM
     * takes some milliseconds.
     *
     * @param source a segment, or an array of numbers
     * @param from the offset in the source, in bytes
     */
    public void copy(boolean streams, MemorySegment into, long to, Object source, long from, long bytes) {
        if (bytes < LEAST_BYTES || into.isReadOnly()) {
            throw new IllegalArgumentException("cannot copy " + bytes + " bytes into " + into);
        }
        Objects.checkFromIndexSize(to, bytes, into.byteSize());
        Objects.checkFromIndexSize(from, bytes, bytesOf(source));
        try {
            for (long at = 0, count; at < bytes; at += count) {
                count = bytes - at < BYTES_PER_CALL + LEAST_BYTES ? bytes - at : BYTES_PER_CALL;
                call(streams ? streaming : string, into, to + at, source, from + at, count);
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws nothing checked", e);
        }
    }

    private static long bytesOf(Object source) {
        if (source instanceof MemorySegment segment) {
            return segment.byteSize();
        }
        long length = Array.getLength(source);
        if (source instanceof double[] || source instanceof long[]) {
            return length * Long.BYTES;
        } else if (source instanceof int[] || source instanceof float[]) {
            return length * Integer.BYTES;
        }
        return source instanceof byte[] ? length : length * Short.BYTES;
    }

    /** Each type has a call of its own, so that the compiler can remove the allocation of its segment. */
    private static void call(MemorySegment code, MemorySegment into, long to, Object source, long from, long bytes)
            throws Throwable {
        if (source instanceof double[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else if (source instanceof byte[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else if (source instanceof long[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else if (source instanceof int[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else if (source instanceof float[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else if (source instanceof short[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else if (source instanceof char[] array) {
            Downcall.COPY.invokeExact(code, into, to, MemorySegment.ofArray(array), from, bytes);
        } else {
            Downcall.COPY.invokeExact(code, into, to, (MemorySegment) source, from, bytes);
        }
    }

    /** Unmaps the code, once the calls that are under way have returned. Later copies throw. */
    @Override
    public void close() {
        while (arena.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException inUse) {
                Thread.onSpinWait();
            }
        }
    }

    private static final class Downcall {
        /** A critical call may read an array, which the collector cannot move meanwhile. */
        @SuppressWarnings("restricted")
        static final MethodHandle COPY = Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG),
                        Linker.Option.critical(true));
    }
}
