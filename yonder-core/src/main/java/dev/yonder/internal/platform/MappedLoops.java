package dev.yonder.internal.platform;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code of all {@link VectorLoops}, in executable memory. Thread-safe. */
final class MappedLoops {
    private static final List<DataType> NUMBERS =
            List.of(DataType.BYTE, DataType.SHORT, DataType.INT, DataType.LONG, DataType.FLOAT, DataType.DOUBLE);
    private static final int TYPES = DataType.values().length;

    /** A downcall keeps its target's arena open, so no loop is unmapped while it runs. */
    private final Arena arena = Arena.ofShared();

    private final @Nullable MemorySegment[] loops = new MemorySegment[Op.values().length * TYPES];

    /** Has no loops if the system forbids executable memory. */
    @SuppressWarnings("restricted")
    MappedLoops() {
        Avx2Assembler assembler = new Avx2Assembler();
        int[] entries = new int[loops.length];
        for (Op op : Op.values()) {
            for (DataType type : DataType.values()) {
                entries[index(op, type)] = NUMBERS.contains(type) ? assembler.addLoop(op, type) : -1;
            }
        }
        MemorySegment mapped = MachineCode.map(assembler.code());
        if (mapped != null) {
            MemorySegment code = mapped.reinterpret(arena, MachineCode::unmap);
            for (int i = 0; i < entries.length; i++) {
                loops[i] = entries[i] < 0 ? null : code.asSlice(entries[i]);
            }
        }
    }

    @SuppressWarnings("EnumOrdinal") // The ordinals only index a table in memory.
    private static int index(Op op, DataType type) {
        return op.ordinal() * TYPES + type.ordinal();
    }

    @Nullable
    MemorySegment find(Op op, DataType type) {
        return loops[index(op, type)];
    }

    /** Unmaps the code. A loop that is running ends within a millisecond, and this waits for it. */
    void close() {
        while (arena.scope().isAlive()) {
            try {
                arena.close();
            } catch (IllegalStateException aLoopIsRunning) {
                Thread.onSpinWait();
            }
        }
    }
}
