package dev.yonder.ucx;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * What the context of one lane is opened with.
 *
 * @param devices as {@code UCX_NET_DEVICES} names them
 * @param rdma whether the devices reach a peer's memory by themselves
 * @param endpoints how many UCX is told to expect, by which it chooses among its transports
 */
record LanePlan(String devices, boolean rdma, int endpoints) {
    /**
     * The default of {@code UCX_RC_MAX_NUM_EPS}. If it expects more endpoints than this, UCX prefers datagram
     * transports to rc, and emulates puts.
     */
    private static final int MOST_CONNECTED_ENDPOINTS = 256;

    /**
     * Takes the best RDMA adapter among the resources, and their tcp devices. Empty if none reaches another host.
     *
     * <p>A lane never has two adapters. UCX's flush says only that a put has reached the peer's adapter, so a signal
     * through another adapter could be seen before the put is in memory.
     *
     * @param rate the speed of a port, in any unit
     */
    static Optional<LanePlan> of(List<Resource> resources, ToDoubleFunction<String> rate, int size) {
        Optional<String> adapter = resources.stream()
                .filter(Resource::isVerbs)
                .min(Comparator.comparing((Resource resource) -> !resource.isRdma())
                        .thenComparingDouble(resource -> -rate.applyAsDouble(resource.device()))
                        .thenComparing(Resource::device))
                .map(Resource::adapter);
        List<Resource> taken = resources.stream()
                .filter(resource ->
                        resource.isTcp() || (resource.isVerbs() && adapter.equals(Optional.of(resource.adapter()))))
                .toList();
        if (taken.isEmpty()) {
            return Optional.empty();
        }
        int most = taken.stream().anyMatch(Resource::isDynamicallyConnected)
                ? Integer.MAX_VALUE
                : MOST_CONNECTED_ENDPOINTS;
        return Optional.of(new LanePlan(
                taken.stream().map(Resource::device).distinct().collect(Collectors.joining(",")),
                taken.stream().anyMatch(Resource::isRdma),
                Math.clamp(size - 1L, 1, most)));
    }

    LanePlan withRdma(boolean told) {
        return new LanePlan(devices, told, endpoints);
    }
}
