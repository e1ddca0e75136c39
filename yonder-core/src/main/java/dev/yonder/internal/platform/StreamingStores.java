package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies whole cache lines with non-temporal stores, which go to memory and fetch no line from another core. Neither the JVM
 * nor libc uses them for a short copy, so this class maps the loop's machine code. It is x86-64's baseline, SSE2. For one
 * thread at a time.
 */
public final class StreamingStores implements AutoCloseable {
    public static final int LINE_BYTES = 64;

    /** A C function of the destination in rdi, the source in rsi and the length in rdx. */
    private static final String LOOP = ""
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
            + "4883ea40" // sub rdx, 64
            + "7fcc" // jg to the start
            + "0faef8" // sfence, so that no later store passes these
            + "c3"; // ret

    /** The page of code, or null once it is unmapped. */
    private @Nullable MemorySegment code;

    private StreamingStores(MemorySegment code) {
        this.code = code;
    }

    /** Maps the loop. Gives null on another processor, and where a security policy forbids executable memory. */
    public static @Nullable StreamingStores open() {
        MemorySegment code = MachineCode.map(HexFormat.of().parseHex(LOOP));
        return code == null ? null : new StreamingStores(code);
    }

    /**
     * Copies a whole number of lines, and at least one, to native memory that starts at a line and stays allocated. The first
     * call in a JVM takes some milliseconds.
     */
    public void copy(MemorySegment source, long destination) {
        long bytes = source.byteSize();
        if (bytes == 0 || (bytes | destination) % LINE_BYTES != 0) {
            throw new IllegalArgumentException(bytes + " bytes at " + destination + " are no whole lines");
        }
        try {
            Downcall.COPY.invokeExact(Objects.requireNonNull(code), destination, source, bytes);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws nothing checked", e);
        }
    }

    @Override
    public void close() {
        if (code != null) {
            MachineCode.unmap(code);
            code = null;
        }
    }

    private static final class Downcall {
        /** A critical call may read an array, which the collector cannot move meanwhile. */
        @SuppressWarnings("restricted")
        static final MethodHandle COPY = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS, JAVA_LONG), Linker.Option.critical(true));
    }
}
