package dev.yonder.internal.protocol.window.access;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.atomic.Atomics;
import dev.yonder.internal.memory.atomic.CpuAtomics;
import dev.yonder.internal.memory.reduce.ArrayKind;
import dev.yonder.internal.memory.reduce.Scalars;
import dev.yonder.internal.protocol.window.part.Buffer;
import dev.yonder.internal.protocol.window.part.Target;
import dev.yonder.internal.protocol.window.part.Transfer;
import dev.yonder.internal.protocol.window.part.WordWakeups;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A window's atomics and signals. Each call first tries a CPU atomic on a mapped part. Otherwise it checks all
 * arguments and passes the call to a {@link Target}.
 */
public final class Updates {
    private static final String ACCUMULATE = "Window.accumulate";
    private static final String FETCH = "Window.fetchAndOp";
    private static final String COMPARE = "Window.compareAndExchange";

    private final TargetTable targetTable;
    private final @Nullable MemorySegment[] parts;
    private final int first;
    private final Copies copies;
    private final WordWakeups wakeups;
    private final @Nullable Atomics[] mechanisms;

    /** Null where each rank has a core. */
    private final @Nullable BusyLoops busyLoops;

    /**
     * Makes the calls of one window.
     *
     * @param mechanisms those of the mapped parts, in the order of {@link TargetTable#parts}
     */
    public Updates(TargetTable targetTable, Copies copies, @Nullable Atomics[] mechanisms) {
        this.targetTable = targetTable;
        this.parts = targetTable.parts();
        this.first = targetTable.first();
        this.copies = copies;
        this.wakeups = targetTable.wakeups();
        this.mechanisms = mechanisms;
        this.busyLoops = targetTable.context().engine().waiting().isCrowded() ? new BusyLoops(Thread::yield) : null;
    }

    /** Returns the mapped part if one CPU atomic can update the integer at this offset, or else null. */
    private @Nullable MemorySegment part(int rank, long offset, DataType type) {
        int bytes = type == DataType.LONG ? Long.BYTES : Integer.BYTES;
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part == null || (type != DataType.LONG && type != DataType.INT)) {
            return null;
        }
        Atomics atomics = mechanisms[rank - first];
        boolean aligned = ((Segments.known(part).address() + offset) & (bytes - 1)) == 0;
        return aligned && atomics != null && atomics.takesCpuAtomics(offset) ? part : null;
    }

    public void accumulate(int rank, long offset, Op op, DataType type, long operand) {
        MemorySegment part = part(rank, offset, type);
        if (part != null) {
            apply(rank, part, offset, op, type, operand);
        } else {
            checked(ACCUMULATE, rank, offset, op, type).store(0, offset, op, type, operand);
        }
    }

    public long fetchAndOp(int rank, long offset, Op op, DataType type, long operand) {
        MemorySegment part = part(rank, offset, type);
        long found = part != null
                ? apply(rank, part, offset, op, type, operand)
                : checked(FETCH, rank, offset, op, type).fetch(0, offset, op, type, operand);
        if (busyLoops != null) {
            busyLoops.afterFetch(rank, offset, op, operand, found);
        }
        return found;
    }

    private long apply(int rank, MemorySegment part, long offset, Op op, DataType type, long operand) {
        long earlier = type == DataType.LONG
                ? CpuAtomics.fetchAndOpLong(Segments.known(part), offset, op, operand)
                : CpuAtomics.fetchAndOpInt(Segments.known(part), offset, op, (int) operand);
        wakeups.ring(rank);
        return earlier;
    }

    public long compareAndExchange(int rank, long offset, DataType type, long expected, long replacement) {
        MemorySegment part = part(rank, offset, type);
        long found = part != null
                ? exchange(rank, part, offset, type, expected, replacement)
                : checked(COMPARE, rank, offset, Op.REPLACE, type)
                        .compareAndExchange(offset, type, expected, replacement);
        if (busyLoops != null) {
            busyLoops.afterCompare(rank, offset, expected, replacement, found);
        }
        return found;
    }

    private long exchange(int rank, MemorySegment part, long offset, DataType type, long expected, long replacement) {
        long found = type == DataType.LONG
                ? CpuAtomics.compareAndExchangeLong(Segments.known(part), offset, expected, replacement)
                : CpuAtomics.compareAndExchangeInt(Segments.known(part), offset, (int) expected, (int) replacement);
        wakeups.ring(rank);
        return found;
    }

    public Completion<Long> startFetch(int rank, long offset, Op op, DataType type, long operand) {
        targetTable.check(rank, FETCH);
        return number(rank, offset, op, type).startFetch(offset, op, type, operand);
    }

    public Completion<Long> startCompareAndExchange(
            int rank, long offset, DataType type, long expected, long replacement) {
        targetTable.check(rank, COMPARE);
        return number(rank, offset, Op.REPLACE, type).startCompareAndExchange(offset, type, expected, replacement);
    }

    public void signal(int lane, int rank, Signal signal) {
        MemorySegment part = part(rank, signal.offset(), DataType.LONG);
        if (part != null) {
            apply(rank, part, signal.offset(), signal.op(), DataType.LONG, signal.operand());
        } else {
            checked("Window.signal", rank, signal.offset(), signal.op(), DataType.LONG)
                    .signal(lane, signal);
        }
    }

    public void put(int lane, int rank, long offset, MemorySegment source, Signal signal) {
        checkSignal("Window.put", rank, signal);
        if (!MappedParts.putWord(parts, rank - first, offset, source, 0, source.byteSize())) {
            copies.put(lane, rank, offset, source, 0, source.byteSize());
        }
        signal(lane, rank, signal);
    }

    public void get(int lane, int rank, long offset, MemorySegment result, Signal signal) {
        checkSignal("Window.get", rank, signal);
        if (targetTable.isDirect(rank)) {
            copies.get(lane, rank, offset, result, 0, result.byteSize());
            signal(lane, rank, signal);
        } else {
            copies.transfer(
                    "Window.get",
                    lane,
                    rank,
                    Transfer.get(offset, Buffer.of(result)).with(signal));
        }
    }

    public void accumulate(int rank, long offset, Op op, DataType type, MemorySegment source, Signal signal) {
        checkSignal(ACCUMULATE, rank, signal);
        accumulate(rank, offset, op, type, source);
        try {
            signal(0, rank, signal);
        } catch (WaitInterruptedException e) {
            // Half of the call has taken effect, and a repeat would add the data twice.
            throw targetTable.giveUp(rank, e);
        }
    }

    /** A bad signal must throw before its data has moved. */
    public void checkSignal(String call, int rank, Signal signal) {
        if (part(rank, signal.offset(), DataType.LONG) == null) {
            checked(call, rank, signal.offset(), signal.op(), DataType.LONG);
        }
    }

    public void accumulate(int rank, long offset, Op op, DataType type, MemorySegment source) {
        accumulateRange(rank, offset, op, type, source, 0, source.byteSize());
    }

    /** Accumulates elements of the segment of a primitive array. */
    public void accumulate(int rank, long offset, Op op, DataType type, MemorySegment array, int from, int length) {
        Objects.checkFromIndexSize(from, length, type.elementsIn(array.byteSize()));
        accumulateRange(rank, offset, op, type, array, (long) from * type.bytes(), (long) length * type.bytes());
    }

    private void accumulateRange(
            int rank, long offset, Op op, DataType type, MemorySegment source, long sourceOffset, long bytes) {
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        Atomics atomics = part == null ? null : mechanisms[rank - first];
        if (part != null
                && atomics != null
                && bytes > 0
                && !Segments.reaches(source, sourceOffset, bytes, part.address() + offset, bytes)) {
            if (op != Op.NO_OP) {
                ArrayKind.check("source", source, type);
            }
            try {
                atomics.accumulate(part, offset, op, type, source, sourceOffset, bytes);
            } catch (WaitInterruptedException | OutOfMemoryError e) {
                targetTable.giveUp(rank, e);
                throw e;
            }
            wakeups.fenceAndRing(rank);
        } else {
            copies.transfer(
                    ACCUMULATE, 0, rank, Transfer.accumulate(offset, op, type, source.asSlice(sourceOffset, bytes)));
        }
    }

    private Target checked(String call, int rank, long offset, Op op, DataType type) {
        targetTable.checkPlain(rank, call);
        return number(rank, offset, op, type);
    }

    private Target number(int rank, long offset, Op op, DataType type) {
        Scalars.requireScalar(type);
        type.require(op);
        targetTable.extent(rank).checkNumber(rank, offset, type);
        return targetTable.target(rank);
    }
}
