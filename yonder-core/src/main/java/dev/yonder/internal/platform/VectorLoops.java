package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reductions as AVX2 machine code, which work on memory of any kind where it lies, and need no compiler. C2 does not vectorise
 * a loop over segments, and the Vector API takes a rank's core for a second before it is fast.
 *
 * <p>The JVM's ranks share one mapping of the code. It is made on first use, and goes with the last rank. Thread-safe.
 */
public final class VectorLoops {
    /** No garbage collection can start during a loop, so a long range takes several calls. */
    private static final long MOST_BYTES = 1 << 20;

    private static final AtomicInteger USERS = new AtomicInteger();
    private static final AtomicReference<@Nullable MappedLoops> MAPPED = new AtomicReference<>();

    private VectorLoops() {}

    public static Optional<String> whyUnavailable() {
        return Machine.OBSTACLE;
    }

    /** Makes the loops available until the matching {@link #release}. */
    public static synchronized void retain() {
        USERS.incrementAndGet();
    }

    public static synchronized void release() {
        MappedLoops unused = USERS.decrementAndGet() == 0 ? MAPPED.getAndSet(null) : null;
        if (unused != null) {
            unused.close();
        }
    }

    private static @Nullable MemorySegment find(Op op, DataType type) {
        MappedLoops loops = MAPPED.get();
        if (loops == null && USERS.get() > 0 && Machine.OBSTACLE.isEmpty()) {
            loops = map();
        }
        return loops == null ? null : loops.find(op, type);
    }

    private static synchronized @Nullable MappedLoops map() {
        if (MAPPED.get() == null && USERS.get() > 0) {
            MAPPED.set(new MappedLoops());
        }
        return MAPPED.get();
    }

    /**
     * Sets {@code into[i] = left[i] op right[i]} for as many leading bytes as it can, and gives their number. That is 0 if there
     * is no loop for the operator and type. The result's range is that of an operand, or shares no byte with it. While a
     * loop runs, an attempt to close one of the arenas throws.
     */
    public static long reduce(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        MemorySegment loop = find(op, type);
        if (loop == null || into.isReadOnly()) {
            return 0;
        }
        Objects.checkFromIndexSize(leftOffset, bytes, left.byteSize());
        Objects.checkFromIndexSize(rightOffset, bytes, right.byteSize());
        Objects.checkFromIndexSize(intoOffset, bytes, into.byteSize());
        long whole = bytes & -Avx2Assembler.TURN_BYTES;
        long at = 0;
        try {
            for (; at < whole; at += MOST_BYTES) {
                long piece = Math.min(MOST_BYTES, whole - at);
                Downcall.LOOP.invokeExact(
                        loop, left, leftOffset + at, right, rightOffset + at, into, intoOffset + at, piece);
            }
        } catch (IllegalStateException closed) {
            if (loop.scope().isAlive()) {
                throw closed;
            }
            // The last rank has ended meanwhile.
            return at;
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws nothing checked", e);
        }
        return whole;
    }

    private static final class Machine {
        static final Optional<String> OBSTACLE = MachineCode.whyUnavailable().or(Machine::whyNoAvx2);

        private static Optional<String> whyNoAvx2() {
            return List.of(KernelFiles.firstLine(Path.of("/proc/cpuinfo"), "flags")
                                    .split(" "))
                            .contains("avx2")
                    ? Optional.empty()
                    : Optional.of("the processor has no AVX2");
        }
    }

    private static final class Downcall {
        /** A critical call may use arrays, which the collector cannot move meanwhile. */
        @SuppressWarnings("restricted")
        static final MethodHandle LOOP = Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.ofVoid(
                                ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG),
                        Linker.Option.critical(true));
    }
}
