package dev.yonder.internal.runtime.wireup;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.tcp.HostMonitor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has a {@link HostMonitor} watch the hosts of the peers on UCX. Over its tcp transport UCX notices a silent host only when the
 * kernel gives up, after a quarter of an hour. Guarded by the engine lock.
 */
public final class UcxHostMonitor implements AutoCloseable {
    /** The name of the host monitor's line in a rank's business card. */
    static final String NAME = "sentry";

    private final HostMonitor hostMonitor;
    private final List<Peer> unwatched = new ArrayList<>();
    private int peersSeen;

    private UcxHostMonitor(HostMonitor hostMonitor) {
        this.hostMonitor = hostMonitor;
    }

    /**
     * Returns null if no monitor is needed. Unless the user asks for UCX, it is chosen only for RDMA devices, which
     * have their own timeouts.
     */
    public static @Nullable UcxHostMonitor open(Bootstrap bootstrap, Settings settings, List<Transport> transports) {
        boolean chosen = settings.is(Setting.TRANSPORT, OptionalTransport.UCX)
                || !settings.text(Setting.UCX_DEVICES).isEmpty();
        if (!chosen || bootstrap.singleMachine() || transports.stream().noneMatch(UcxHostMonitor::isUcx)) {
            return null;
        }
        HostMonitor hostMonitor = HostMonitor.open(settings, Secret.newKey());
        return hostMonitor == null ? null : new UcxHostMonitor(hostMonitor);
    }

    private static boolean isUcx(@Nullable Transport transport) {
        return transport != null && transport.name().equals(OptionalTransport.UCX);
    }

    String address() {
        return hostMonitor.address();
    }

    /** Before the engine starts. */
    public void serve(Engine engine, AddressBook addressBook) {
        engine.onInspection(() -> {
            List<Peer> peers = engine.directory().all();
            unwatched.addAll(peers.subList(peersSeen, peers.size()));
            peersSeen = peers.size();
            unwatched.removeIf(peer -> peer.isLocated() && watch(peer, addressBook));
            hostMonitor.inspect(
                    System.nanoTime(), (cause, rank) -> engine.roster().reportDeath(rank, cause));
        });
    }

    /** Starts monitoring a peer's host if needed. Returns false if the peer must be checked again later. */
    private boolean watch(Peer peer, AddressBook addressBook) {
        if (peer.lane() != 0 || !isUcx(peer.transport())) {
            return true;
        }
        // If the peer made the connection, its card may not have been fetched yet.
        if (!addressBook.has(peer.rank())) {
            return false;
        }
        String address = addressBook.of(peer.rank(), NAME, 0);
        if (address != null) {
            hostMonitor.watch(peer.rank(), address);
        }
        return true;
    }

    @Override
    public void close() {
        hostMonitor.close();
    }
}
