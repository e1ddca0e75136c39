package dev.yonder.internal.channel;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The room that a rank's senders share for one kind of traffic. Guarded by the engine lock.
 *
 * @param <F> the flows that draw on it
 */
final class FlowPool<F extends FlowControl> {
    /** The senders that wait for room, in the order in which they began to. */
    final ArrayDeque<F> line = new ArrayDeque<>();

    final int bytes;

    /** Below zero where a policy lets senders overdraw. */
    long free;

    private FlowPool(int bytes) {
        this.bytes = bytes;
        this.free = bytes;
    }

    /** A rank's pools, indexed by traffic. */
    static <F extends FlowControl> List<FlowPool<F>> forEachTraffic(Settings settings) {
        return Stream.generate(() -> new FlowPool<F>(settings.integer(Setting.FLOW_POOL_BYTES)))
                .limit(Traffic.COUNT)
                .toList();
    }
}
