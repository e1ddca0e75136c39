package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.data.TransferPath;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.memory.Loan;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A member whose memory is in this process's address space: every call is done when it returns. */
public final class DirectTarget implements Target {
    /** Buffers with gaps are packed this much at a time for an atomic update. A multiple of every element's size. */
    private static final int STAGE_BYTES = 1 << 14;

    private static final int ALIGNMENT = 2 * Long.BYTES;

    private final int rank;
    private final WindowMemory memory;
    private final WordWakeups wakeups;

    public DirectTarget(int rank, WindowMemory memory, WordWakeups wakeups) {
        this.rank = rank;
        this.memory = memory;
        this.wakeups = wakeups;
    }

    @Override
    public TransferPath path(int lane, boolean plain) {
        return TransferPath.MAPPED;
    }

    @Override
    public void put(int lane, long offset, MemorySegment source, long sourceOffset, long bytes) {
        memory.find(offset, bytes).put(offset, source, sourceOffset, bytes);
    }

    @Override
    public void store(int lane, long offset, @Nullable Op op, DataType type, long bits) {
        memory.find(offset, type.bytes()).store(offset, op, type, bits);
        ringAfter(op);
    }

    @Override
    public long fetch(int lane, long offset, @Nullable Op op, DataType type, long operand) {
        long bits = memory.find(offset, type.bytes()).fetch(offset, op, type, operand);
        ringAfter(op);
        return bits;
    }

    @Override
    public long compareAndExchange(long offset, DataType type, long expected, long replacement) {
        long found = memory.find(offset, type.bytes()).compareAndExchange(offset, type, expected, replacement);
        ringAfter(Op.REPLACE);
        return found;
    }

    @Override
    public void signal(int lane, Signal signal) {
        // This fence pairs with the acquire load in a wait. With striped atomics, the counter itself is written by a
        // plain store.
        VarHandle.releaseFence();
        store(lane, signal.offset(), signal.op(), DataType.LONG, signal.operand());
    }

    private void ringAfter(@Nullable Op op) {
        if (op != null && op != Op.NO_OP) {
            // Releasing a stripe is not a full fence.
            wakeups.fenceAndRing(rank);
        }
    }

    @Override
    public void transfer(int lane, Transfer transfer) {
        if (transfer.bytes() > 0) {
            apply(memory.find(transfer.place()), transfer);
            VarHandle.acquireFence();
            ringAfter(transfer.op());
        }
        Signal signal = transfer.signal();
        if (signal != null) {
            signal(lane, signal);
        }
    }

    /** A buffer that lies among the target's elements goes through a copy, so that all is read before any is written. */
    private static void apply(Elements part, Transfer transfer) {
        Place place = transfer.place();
        long address = part.address(place.start());
        Buffer source = transfer.source();
        Buffer result = transfer.result();
        boolean copiesSource = source != null && source.reaches(address, place.span());
        boolean copiesResult = result != null && result.reaches(address, place.span());
        if (!copiesSource && !copiesResult) {
            applyApart(part, transfer);
            return;
        }
        FaultPoints.allocation();
        try (Arena arena = Arena.ofConfined()) {
            Buffer from = copiesSource ? Buffer.of(arena.allocate(place.bytes(), ALIGNMENT)) : source;
            Buffer into = copiesResult ? Buffer.of(arena.allocate(place.bytes(), ALIGNMENT)) : result;
            if (copiesSource) {
                Objects.requireNonNull(source)
                        .pack(0, Objects.requireNonNull(from).memory(), 0, place.bytes());
            }
            applyApart(part, transfer.between(from, into));
            if (copiesResult) {
                Objects.requireNonNull(result)
                        .unpack(0, Objects.requireNonNull(into).memory(), 0, place.bytes());
            }
        }
    }

    private static void applyApart(Elements part, Transfer transfer) {
        Op op = transfer.op();
        if (op != null) {
            update(part, transfer, op);
        } else {
            copy(part, transfer.place(), transfer.source(), transfer.result());
        }
    }

    private static void copy(Elements part, Place place, @Nullable Buffer source, @Nullable Buffer result) {
        Buffer buffer = Objects.requireNonNull(source != null ? source : result);
        long piece = buffer.hasGaps() ? STAGE_BYTES : place.bytes();
        MemorySegment packed = packed(buffer);
        for (long position = 0; position < place.bytes(); position += piece) {
            long bytes = Math.min(piece, place.bytes() - position);
            if (source != null) {
                stage(source, position, packed, bytes);
                part.write(place, position, packed, 0, bytes);
            } else {
                part.read(place, position, packed, 0, bytes);
                unstage(buffer, position, packed, bytes);
            }
        }
    }

    private static void update(Elements part, Transfer transfer, Op op) {
        Buffer source = transfer.source();
        Buffer result = transfer.result();
        boolean stagesSource = source != null && source.hasGaps();
        boolean stagesResult = result != null && result.hasGaps();
        long piece = stagesSource || stagesResult ? STAGE_BYTES : transfer.bytes();
        MemorySegment operands = source == null ? MemorySegment.NULL : packed(source);
        MemorySegment earlier = result == null ? null : packed(result);
        for (long position = 0; position < transfer.bytes(); position += piece) {
            long bytes = Math.min(piece, transfer.bytes() - position);
            if (source != null) {
                stage(source, position, operands, bytes);
            }
            Part.Update update = new Part.Update(
                    op, transfer.type(), operands, stagesSource ? 0 : position, earlier, stagesResult ? 0 : position);
            part.update(transfer.place(), position, bytes, update);
            if (result != null && earlier != null) {
                unstage(result, position, earlier, bytes);
            }
        }
    }

    /** Returns the buffer itself if it is contiguous, or else a staging buffer for one piece of it. */
    private static MemorySegment packed(Buffer buffer) {
        return buffer.hasGaps()
                ? Loan.onHeap(Math.min(STAGE_BYTES, buffer.place().bytes()))
                : buffer.slice();
    }

    private static void stage(Buffer source, long position, MemorySegment packed, long bytes) {
        if (source.hasGaps()) {
            source.pack(position, packed, 0, bytes);
        }
    }

    private static void unstage(Buffer result, long position, MemorySegment packed, long bytes) {
        if (result.hasGaps()) {
            result.unpack(position, packed, 0, bytes);
        }
    }

    @Override
    public @Nullable Completion<?> start(int lane, Transfer transfer) {
        transfer(lane, transfer);
        return null;
    }

    @Override
    public Completion<Long> startFetch(long offset, Op op, DataType type, long operand) {
        return new Fetched(fetch(0, offset, op, type, operand));
    }

    @Override
    public Completion<Long> startCompareAndExchange(long offset, DataType type, long expected, long replacement) {
        return new Fetched(compareAndExchange(offset, type, expected, replacement));
    }

    private static final class Fetched extends Completion<Long> {
        private final long bits;

        Fetched(long bits) {
            this.bits = bits;
            succeed();
        }

        @Override
        public Long result() {
            return bits;
        }

        @Override
        public String describe() {
            return "an atomic that is over";
        }
    }
}
