package dev.yonder.internal.channel;

import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The receive buffer space that all senders to a rank share for one kind of traffic. Guarded by the engine lock.
 *
 * @param <F> the flows that draw on it
 */
final class FlowPool<F extends FlowControl> {
    /** The senders that wait for room, in the order in which they began to. */
    final ArrayDeque<F> line = new ArrayDeque<>();

    final int bytes;

    /** The bytes not in use. This is negative while the optimistic policy lets senders exceed the pool. */
    long free;

    private FlowPool(int bytes) {
        this.bytes = bytes;
        this.free = bytes;
    }

    /** A rank's pools, indexed by traffic. */
    static <F extends FlowControl> List<FlowPool<F>> forEachTraffic(int bytes) {
        return Stream.generate(() -> new FlowPool<F>(bytes))
                .limit(Traffic.COUNT)
                .toList();
    }
}
