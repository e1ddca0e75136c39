package dev.yonder.ofi;

import dev.yonder.internal.transport.fabric.BounceBuffers;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Picks a lane's endpoint among those that libfabric offers. */
final class Choice {
    private static final String LOOPBACK = "lo";

    /** This fabric sends only one packet at a time. Asked for RMA, it reports the far larger limit of RMA as its largest message. */
    private static final String EFA_DIRECT = "efa-direct";

    private Choice() {}

    /**
     * Gives the best offer, if any will do.
     *
     * @param domain the one that the user named, or empty
     * @param loopbackOnly whether all ranks are on this machine, so that nothing need listen on its networks
     */
    static Optional<Offer> among(List<Offer> offers, String domain, int rank, boolean loopbackOnly) {
        List<Offer> usable = offers.stream()
                .filter(offer -> !offer.fabric().equals(EFA_DIRECT))
                .filter(offer -> offer.largestMessage() >= BounceBuffers.LARGE_BYTES && offer.keyBytes() <= Long.BYTES)
                .filter(offer -> domain.isEmpty()
                        ? suits(offer, loopbackOnly)
                        : offer.domain().equals(domain))
                .toList();
        if (usable.isEmpty() || Adapters.PROVIDERS.stream().noneMatch(usable.getFirst()::isOn)) {
            return usable.stream().findFirst();
        }
        // All cxi or efa adapters of a host are on one network, so the ranks are spread over them.
        Set<String> seen = new HashSet<>();
        List<Offer> adapters = usable.stream()
                .filter(offer -> offer.dialect().equals(usable.getFirst().dialect()) && seen.add(offer.domain()))
                .toList();
        return Optional.of(adapters.get(rank % adapters.size()));
    }

    private static boolean suits(Offer offer, boolean loopbackOnly) {
        if (offer.isOn("shm")) {
            return loopbackOnly;
        }
        boolean overSockets = List.of("tcp", "net", "udp", "sockets").stream().anyMatch(offer::isOn);
        return !overSockets || offer.domain().equals(LOOPBACK) == loopbackOnly;
    }
}
