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
import org.jspecify.annotations.Nullable;

/**
 * Reductions as AVX2 machine code, which work on memory of any kind where it lies, and need no compiler. C2 does not vectorise
 * a loop over segments, and the Vector API takes a rank's core for a second before it is fast.
 *
 * <p>The first use maps a few pages of code, which stay as the JVM's own code does. Thread-safe.
 */
public final class VectorLoops {
    /** No garbage collection can start during a loop, so a long range takes several calls. */
    private static final long MOST_BYTES = 1 << 20;

    private static final List<DataType> TYPES =
            List.of(DataType.BYTE, DataType.SHORT, DataType.INT, DataType.LONG, DataType.FLOAT, DataType.DOUBLE);

    private VectorLoops() {}

    public static Optional<String> whyUnavailable() {
        return Code.OBSTACLE;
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
        MemorySegment loop = Code.LOOPS[index(op, type)];
        if (loop == null || into.isReadOnly()) {
            return 0;
        }
        Objects.checkFromIndexSize(leftOffset, bytes, left.byteSize());
        Objects.checkFromIndexSize(rightOffset, bytes, right.byteSize());
        Objects.checkFromIndexSize(intoOffset, bytes, into.byteSize());
        long whole = bytes & -Avx2Assembler.TURN_BYTES;
        try {
            for (long at = 0; at < whole; at += MOST_BYTES) {
                long piece = Math.min(MOST_BYTES, whole - at);
                Downcall.LOOP.invokeExact(
                        loop, left, leftOffset + at, right, rightOffset + at, into, intoOffset + at, piece);
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws nothing checked", e);
        }
        return whole;
    }

    @SuppressWarnings("EnumOrdinal") // The ordinals only index a table in memory.
    private static int index(Op op, DataType type) {
        return op.ordinal() * Code.ROW + type.ordinal();
    }

    private static final class Code {
        static final int ROW = DataType.values().length;
        static final @Nullable MemorySegment[] LOOPS = new MemorySegment[Op.values().length * ROW];
        static final Optional<String> OBSTACLE = MachineCode.whyUnavailable().or(Code::mapLoops);

        private static Optional<String> mapLoops() {
            if (!List.of(KernelFiles.firstLine(Path.of("/proc/cpuinfo"), "flags")
                            .split(" "))
                    .contains("avx2")) {
                return Optional.of("the processor has no AVX2");
            }
            Avx2Assembler assembler = new Avx2Assembler();
            int[] entries = new int[LOOPS.length];
            for (Op op : Op.values()) {
                for (DataType type : DataType.values()) {
                    entries[index(op, type)] = TYPES.contains(type) ? assembler.addLoop(op, type) : -1;
                }
            }
            MemorySegment code = MachineCode.map(assembler.code());
            if (code == null) {
                return Optional.of("the system forbids executable memory");
            }
            for (int i = 0; i < entries.length; i++) {
                LOOPS[i] = entries[i] < 0 ? null : code.asSlice(entries[i]);
            }
            return Optional.empty();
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
