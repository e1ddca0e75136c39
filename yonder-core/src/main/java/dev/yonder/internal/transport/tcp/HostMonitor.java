package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Detects dead hosts for a transport that cannot, with a {@link HostProbe} for each host. Its listener admits no peer
 * and carries no data. A host is declared dead only on a route on which it has answered before, so a network that
 * blocks TCP causes no false deaths. Guarded by the engine lock.
 */
public final class HostMonitor implements AutoCloseable {
    private final Lane lane;
    private final Map<List<Subnet>, Host> hosts = new HashMap<>();

    private HostMonitor(Lane lane) {
        this.lane = lane;
    }

    /** Gives null if this host has no address to listen on. */
    public static @Nullable HostMonitor open(Settings settings, byte[] secret) {
        try {
            List<Subnet> addresses = new LocalAddresses().usable();
            // A lane of a job of one rank has no peer to admit.
            return addresses.isEmpty() ? null : new HostMonitor(new Lane(settings, 0, 1, secret, null, addresses));
        } catch (IOException e) {
            return null;
        }
    }

    public String address() {
        return lane.endpoint.toString();
    }

    /** Watches the host of a rank whose monitor has this address. */
    public void watch(int rank, String address) {
        Endpoint peer = Endpoint.parse(address);
        hosts.computeIfAbsent(peer.addresses(), _ -> new Host(lane.endpoint.routesTo(peer)))
                .ranks
                .add(rank);
    }

    /** Reports each rank of a silent host once, with a cause that reads on from "rank 3". */
    public void inspect(long nowNanos, ObjIntConsumer<String> deaths) {
        lane.selector.dispatch();
        lane.inspect(nowNanos);
        for (Host host : hosts.values()) {
            if (host.isSilent()) {
                host.ranks.forEach(
                        rank -> deaths.accept("is on a host that did not answer within " + lane.timeoutText, rank));
                host.ranks.clear();
            }
        }
    }

    @Override
    public void close() {
        hosts.values().forEach(Host::stopWatching);
        lane.close();
    }

    private final class Host {
        final List<Integer> ranks = new ArrayList<>();
        private final ArrayDeque<InetSocketAddress> untried;
        private @Nullable HostProbe watch;
        private boolean silent;

        Host(List<InetSocketAddress> routes) {
            untried = new ArrayDeque<>(routes);
        }

        boolean isSilent() {
            if (watch == null && !silent && !untried.isEmpty()) {
                watch = new HostProbe(lane, untried.removeFirst());
                watch.probeAtOnce();
            }
            if (watch != null && watch.isSilent(true, false)) {
                silent = watch.hasConnected();
                stopWatching();
            }
            return silent;
        }

        void stopWatching() {
            if (watch != null) {
                watch.close();
                watch = null;
            }
        }
    }
}
