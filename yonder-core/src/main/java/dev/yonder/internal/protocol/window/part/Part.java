package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.atomic.Atomics;
import dev.yonder.internal.memory.atomic.CpuAtomics;
import dev.yonder.internal.memory.atomic.RunUpdates;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One segment of a window that this process can load from and store to. Offsets are those of the window. */
public final class Part implements WindowMemory, Elements {
    private final int owner;
    private final MemorySegment memory;
    private final long base;
    private final Atomics atomics;

    /** The bulk transfers that are under way. Guarded by the engine lock. */
    private final Set<Loan> loans = new HashSet<>();

    private volatile boolean revoked;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads.
    private int prefetched;

    /**
     * Wraps native memory.
     *
     * @param base the offset in the window of its first byte
     */
    public Part(int owner, MemorySegment memory, long base, Atomics atomics) {
        this.owner = owner;
        this.memory = memory;
        this.base = base;
        this.atomics = atomics;
    }

    public static IndexOutOfBoundsException outside(int rank, long offset, long bytes, long size) {
        return new IndexOutOfBoundsException(bytes + " bytes at offset " + offset + " are outside rank " + rank + "'s "
                + size + " bytes of the window");
    }

    public MemorySegment memory() {
        return memory;
    }

    /** The offset in the window of its first byte. */
    public long base() {
        return base;
    }

    boolean covers(long offset, long bytes) {
        return offset >= base && bytes >= 0 && offset - base <= memory.byteSize() - bytes;
    }

    @Override
    public Part find(long offset, long bytes) {
        if (revoked || !memory.scope().isAlive() || !covers(offset, bytes)) {
            throw covers(offset, bytes) ? gone() : outside(owner, offset, bytes, memory.byteSize());
        }
        return this;
    }

    @Override
    public void prefetch(long offset) {
        if (!revoked && covers(offset, 1) && memory.scope().isAlive()) {
            prefetched += Segments.known(memory).get(ValueLayout.JAVA_BYTE, offset - base);
        }
    }

    /** The exception for memory that has been revoked or freed. */
    public IllegalStateException gone() {
        return new IllegalStateException("rank " + owner
                + (revoked
                        ? " has revoked its memory in the window"
                        : " has closed the arena of its memory in the window"));
    }

    @Override
    public void revoke() {
        revoked = true;
        loans.forEach(Loan::recall);
        loans.clear();
    }

    /** Lends a range to a bulk transfer until {@link #takeBack} or {@link #revoke}. Under the engine lock. */
    public Loan lend(long offset, long bytes) {
        Loan loan = Loan.of(memory.asSlice(offset - base, bytes));
        loans.add(loan);
        return loan;
    }

    public void takeBack(Loan loan) {
        loans.remove(loan);
    }

    public void put(long offset, MemorySegment source, long sourceOffset, long bytes) {
        Segments.copyIn(source, sourceOffset, memory, offset - base, bytes);
    }

    /** Updates one number atomically; with no operator, stores it plainly. */
    public void store(long offset, @Nullable Op op, DataType type, long bits) {
        if (op == null) {
            Scalars.set(memory, offset - base, type, bits);
        } else {
            atomics.fetchAndOp(memory, offset - base, op, type, bits);
        }
    }

    /** Updates one number atomically and gives its earlier bits; with no operator, loads it plainly. */
    public long fetch(long offset, @Nullable Op op, DataType type, long operand) {
        if (op != null) {
            return atomics.fetchAndOp(memory, offset - base, op, type, operand);
        }
        long bits = Scalars.get(memory, offset - base, type);
        // This fence pairs with the writer's flush or signal, and stops the compiler from hoisting the load out of a
        // polling loop.
        VarHandle.acquireFence();
        return bits;
    }

    /** Loads an aligned int or long. The load pairs with a writer's signal, atomic or flush. */
    public long load(long offset, DataType type) {
        return type == DataType.LONG
                ? CpuAtomics.fetchAndOpLong(Segments.known(memory), offset - base, Op.NO_OP, 0)
                : CpuAtomics.fetchAndOpInt(Segments.known(memory), offset - base, Op.NO_OP, 0);
    }

    public long compareAndExchange(long offset, DataType type, long expected, long replacement) {
        return atomics.compareAndExchange(memory, offset - base, type, expected, replacement);
    }

    @Override
    public long address(long offset) {
        return memory.address() + offset - base;
    }

    @Override
    public void read(Place place, long position, MemorySegment packed, long packedOffset, long bytes) {
        place.pack(memory, base, position, packed, packedOffset, bytes);
    }

    @Override
    public void write(Place place, long position, MemorySegment packed, long packedOffset, long bytes) {
        place.unpack(memory, base, position, packed, packedOffset, bytes);
    }

    @Override
    public void update(Place place, long position, long bytes, Update update) {
        long origin = place.offset() - base;
        Layout layout = place.layout();
        if (layout == null) {
            update.apply(atomics, memory, origin + position, bytes);
        } else {
            new RunUpdates(atomics, memory, update.op, update.type)
                    .apply(
                            layout,
                            origin,
                            position,
                            bytes,
                            update.source,
                            update.sourceOffset,
                            update.result,
                            update.resultOffset);
        }
    }

    /** An operator with its packed operands, and the room for the earlier values if they are wanted. */
    public record Update(
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            @Nullable MemorySegment result,
            long resultOffset) {

        /** Returns this update with its source and result advanced by {@code bytes}. */
        Update after(long bytes) {
            return new Update(op, type, source, sourceOffset + bytes, result, resultOffset + bytes);
        }

        private void apply(Atomics atomics, MemorySegment target, long offset, long bytes) {
            if (result == null) {
                atomics.accumulate(target, offset, op, type, source, sourceOffset, bytes);
            } else {
                atomics.getAccumulate(target, offset, op, type, source, sourceOffset, result, resultOffset, bytes);
            }
        }
    }
}
