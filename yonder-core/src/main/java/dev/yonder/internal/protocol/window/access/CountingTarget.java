package dev.yonder.internal.protocol.window.access;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.data.TransferPath;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.observe.meter.Meter;
import dev.yonder.internal.protocol.window.part.Target;
import dev.yonder.internal.protocol.window.part.Transfer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Counts the calls to another target. When counters are on, the window hides its mapped parts from the fast paths so
 * that every call comes here. When they are off, this class costs nothing.
 */
record CountingTarget(Target target, Meter meter, int jobRank) implements Target {
    @Override
    public TransferPath path(int lane, boolean plain) {
        return target.path(lane, plain);
    }

    @Override
    public void put(int lane, long offset, MemorySegment source, long sourceOffset, long bytes) {
        meter.sent(jobRank, path(lane, true), bytes);
        target.put(lane, offset, source, sourceOffset, bytes);
    }

    @Override
    public void store(int lane, long offset, @Nullable Op op, DataType type, long bits) {
        meter.sent(jobRank, path(lane, op == null), type.bytes());
        target.store(lane, offset, op, type, bits);
    }

    @Override
    public long fetch(int lane, long offset, @Nullable Op op, DataType type, long operand) {
        count(lane, op, type);
        return target.fetch(lane, offset, op, type, operand);
    }

    @Override
    public long compareAndExchange(long offset, DataType type, long expected, long replacement) {
        count(0, Op.REPLACE, type);
        return target.compareAndExchange(offset, type, expected, replacement);
    }

    @Override
    public void signal(int lane, Signal signal) {
        count(lane, signal.op(), DataType.LONG);
        target.signal(lane, signal);
    }

    @Override
    public void transfer(int lane, Transfer transfer) {
        count(lane, transfer);
        target.transfer(lane, transfer);
    }

    @Override
    public @Nullable Completion<?> start(int lane, Transfer transfer) {
        count(lane, transfer);
        return target.start(lane, transfer);
    }

    @Override
    public Completion<Long> startFetch(long offset, Op op, DataType type, long operand) {
        count(0, op, type);
        return target.startFetch(offset, op, type, operand);
    }

    @Override
    public Completion<Long> startCompareAndExchange(long offset, DataType type, long expected, long replacement) {
        count(0, Op.REPLACE, type);
        return target.startCompareAndExchange(offset, type, expected, replacement);
    }

    private void count(int lane, @Nullable Op op, DataType type) {
        meter.transferred(jobRank, path(lane, op == null), type.bytes(), op == null || op == Op.NO_OP);
    }

    private void count(int lane, Transfer transfer) {
        Signal signal = transfer.signal();
        if (transfer.bytes() > 0) {
            TransferPath path = path(lane, transfer.isPlain() && signal == null);
            meter.transferred(jobRank, path, transfer.bytes(), transfer.source() == null);
        }
        if (signal != null) {
            count(lane, signal.op(), DataType.LONG);
        }
    }
}
