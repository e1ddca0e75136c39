package dev.yonder.internal.channel;

import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.Receiver;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The peers that a rank has talked to, each made on first use with the first transport that reaches it. Nothing here waits
 * for an address: until that has come, a peer has no transport, and what is sent to it stays in its queues.
 */
public final class PeerDirectory {
    private final Engine engine;
    private final List<Transport> transports;
    private final Addresses addresses;
    private final Transport loopback;
    private final @Nullable Peer[] firstLanes;
    private final Map<Long, Peer> otherLanes = new HashMap<>();
    private final List<Peer> all = new ArrayList<>();

    PeerDirectory(Engine engine, List<Transport> transports, Transport loopback, Addresses addresses) {
        this.engine = engine;
        this.transports = transports;
        this.loopback = loopback;
        this.addresses = addresses;
        this.firstLanes = new Peer[engine.size()];
    }

    /** Every peer so far, on every lane. The list grows, so walk it by index. */
    public List<Peer> all() {
        return all;
    }

    /** The transports in order of preference. Adjacent entries with the same name are the lanes of one transport. */
    public List<Transport> transports() {
        return transports;
    }

    /** The way to share memory with the ranks of this host, if any transport has one. */
    public @Nullable SharedMemory sharedMemory() {
        for (Transport transport : transports) {
            SharedMemory shared = transport.sharedMemory();
            if (shared != null) {
                return shared;
            }
        }
        return null;
    }

    Peer peer(int rank) {
        Peer peer = firstLanes[rank];
        return peer != null ? peer : meet(rank);
    }

    private Peer meet(int rank) {
        if (rank == engine.rank()) {
            return add(rank, 0, loopback);
        }
        if (addresses.lookUp(rank, () -> located(rank))) {
            return add(rank, 0, choose(rank));
        }
        return add(rank, 0, null);
    }

    private void located(int rank) {
        Peer peer = peer(rank);
        if (!peer.isLocated()) {
            peer.locate(choose(rank));
        }
    }

    /**
     * Waits until the transport to a rank is known, for a caller whose choices depend on it. The caller holds no lock.
     */
    public void awaitRoute(int rank) {
        Peer peer = engine.locked(() -> peer(rank));
        engine.waiting().await(new Wait() {
            @Override
            public boolean isOver() {
                return peer.isLocated() || engine.roster().isDead(rank);
            }

            @Override
            public String describe() {
                return describeLookUp(rank);
            }

            @Override
            public int awaitedRank() {
                return lookUpServerOf(rank);
            }
        });
    }

    /** Describes a wait for a peer whose address is not known yet, which is really a wait for the address server. */
    String describeLookUp(int rank) {
        int server = lookUpServerOf(rank);
        return (server == Wait.NOBODY ? "the launcher" : "rank " + server) + " to tell the address of rank " + rank;
    }

    int lookUpServerOf(int rank) {
        return addresses.serverRankOf(rank);
    }

    /** Runs an action under the lock once the address of every rank is known, or their server is dead. It makes no connection. */
    public void lookUpAll(Runnable whenKnown) {
        lookUpFrom(0, whenKnown);
    }

    private void lookUpFrom(int first, Runnable whenKnown) {
        for (int rank = first; rank < engine.size() && !engine.roster().isDead(lookUpServer()); rank++) {
            int next = rank + 1;
            if (!addresses.lookUp(rank, () -> lookUpFrom(next, whenKnown))) {
                return;
            }
        }
        whenKnown.run();
    }

    /** The rank that answers look-ups, or {@link Wait#NOBODY}. */
    public int lookUpServer() {
        return addresses.serverRank();
    }

    boolean hasUnlocatedOutput() {
        return all.stream().anyMatch(peer -> !peer.isLocated() && peer.hasQueued());
    }

    /** A peer on one of the {@link #lanes} to it. Only traffic that is not metered uses lanes beyond the first. */
    public Peer peer(int rank, int lane) {
        if (lane == 0) {
            return peer(rank);
        }
        Peer peer = otherLanes.get(Frame.pair(rank, lane));
        return peer != null
                ? peer
                : add(rank, lane, lanesOf(peer(rank).transport()).get(lane));
    }

    /** The number of lanes to a rank, which is 1 until the rank's address is known. */
    public int lanes(int rank) {
        return Math.max(1, lanesOf(peer(rank).transport()).size());
    }

    private List<Transport> lanesOf(@Nullable Transport transport) {
        List<Transport> lanes = new ArrayList<>(transports);
        lanes.removeIf(other -> transport == null || !other.name().equals(transport.name()));
        return lanes;
    }

    private Transport choose(int rank) {
        for (Transport transport : transports) {
            String address = addresses.of(rank, transport.name(), 0);
            if (address != null && transport.reaches(address)) {
                return transport;
            }
        }
        throw new YonderException("rank " + engine.rank() + " cannot reach rank " + rank + " by "
                + transports.stream().map(Transport::name).distinct().toList() + "; see yonder.transport");
    }

    private Peer add(int rank, int lane, @Nullable Transport transport) {
        Peer peer = new Peer(engine, rank, lane, transport);
        if (lane == 0) {
            firstLanes[rank] = peer;
        } else {
            otherLanes.put(Frame.pair(rank, lane), peer);
        }
        all.add(peer);
        engine.roster().met(peer);
        return peer;
    }

    /** Gives the callbacks through which a transport reaches the channel. */
    Peers viewFor(Transport transport) {
        return new View(transport, Math.max(0, lanesOf(transport).indexOf(transport)));
    }

    private final class View implements Peers {
        private final Transport transport;
        private final int lane;

        View(Transport transport, int lane) {
            this.transport = transport;
            this.lane = lane;
        }

        @Override
        public String address(int rank) {
            String address = addresses.of(rank, transport.name(), lane);
            if (address == null) {
                throw new YonderException("rank " + rank + " has no lane " + lane + " of " + transport.name());
            }
            return address;
        }

        @Override
        public boolean lookUp(int rank, Runnable whenKnown) {
            return addresses.lookUp(rank, whenKnown);
        }

        @Override
        public Receiver receiver(int rank) {
            Peer peer = lane == 0 ? firstLanes[rank] : otherLanes.get(Frame.pair(rank, lane));
            if (peer == null) {
                peer = add(rank, lane, transport);
            } else if (!peer.isLocated()) {
                peer.locate(transport);
            }
            return peer.receiver();
        }

        @Override
        public void died(int rank, String cause) {
            Engine first = engine.group().first();
            if (first.equals(engine)) {
                engine.roster().reportDeath(rank, cause);
            } else {
                // The first engine decides for the whole rank, and tells the others.
                first.submit(() -> first.roster().reportDeath(rank, cause));
            }
        }

        @Override
        public BufferPool pool() {
            return engine.pool();
        }

        @Override
        public int largestMessage() {
            return engine.largestWholePayload() + Frame.MOST_WORDS * Long.BYTES;
        }

        @Override
        public int sendBufferBytes() {
            int largestEager = engine.largestPayload() + Frame.MOST_WORDS * Long.BYTES;
            return Math.max(engine.settings().integer(Setting.PACK_BYTES), largestEager + Long.BYTES);
        }
    }

    /** The addresses that the ranks published at start-up. Called under the engine lock. */
    public interface Addresses {
        /** A rank's address on a lane of a transport, or null if it has none. It must have been looked up. */
        @Nullable
        String of(int rank, String transport, int lane);

        /** Tells whether a rank's addresses are known. If not, the action runs under the lock once they are. */
        default boolean lookUp(int rank, Runnable whenKnown) {
            return true;
        }

        /** The rank that answers look-ups, or {@link Wait#NOBODY} if the launcher does. */
        default int serverRank() {
            return Wait.NOBODY;
        }

        /** Like {@link #serverRank}, for the look-up of one rank. */
        default int serverRankOf(int rank) {
            return serverRank();
        }
    }
}
