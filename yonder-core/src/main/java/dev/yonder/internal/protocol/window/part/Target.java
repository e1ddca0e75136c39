package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.data.TransferPath;
import dev.yonder.internal.channel.Completion;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * How this rank reaches one member's part. Callers hold no lock and have checked the arguments. A call that returns a
 * completion never waits and borrows its buffers; any other has finished with them when it returns or throws.
 *
 * <p>Atomics always use lane 0. A null operator means a non-atomic load or store.
 */
public interface Target {
    /** Returns the path that a call would take now. {@code plain} means a contiguous put or get with no signal. */
    TransferPath path(int lane, boolean plain);

    void put(int lane, long offset, MemorySegment source, long sourceOffset, long bytes);

    void store(int lane, long offset, @Nullable Op op, DataType type, long bits);

    long fetch(int lane, long offset, @Nullable Op op, DataType type, long operand);

    long compareAndExchange(long offset, DataType type, long expected, long replacement);

    /** Updates a counter after all earlier writes on the lane have taken effect. */
    void signal(int lane, Signal signal);

    void transfer(int lane, Transfer transfer);

    /** Starts a transfer that has no signal, and gives null if it is over. */
    @Nullable
    Completion<?> start(int lane, Transfer transfer);

    Completion<Long> startFetch(long offset, Op op, DataType type, long operand);

    Completion<Long> startCompareAndExchange(long offset, DataType type, long expected, long replacement);
}
