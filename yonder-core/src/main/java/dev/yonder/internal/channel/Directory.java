package dev.yonder.internal.channel;

import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.Receiver;
import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peers that a rank has talked to, each made on first use with the first transport that reaches it. */
public final class Directory {
    private final Engine engine;
    private final List<Transport> transports;
    private final Addresses addresses;
    private final Transport loopback;
    private final @Nullable Peer[] firstLanes;
    private final Map<Long, Peer> otherLanes = new HashMap<>();
    private final List<Peer> all = new ArrayList<>();

    Directory(Engine engine, List<Transport> transports, Transport loopback, Addresses addresses) {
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

    /** The transports in order of preference. Neighbours of one name are the lanes of one transport. */
    public List<Transport> transports() {
        return transports;
    }

    Peer peer(int rank) {
        Peer peer = firstLanes[rank];
        return peer != null ? peer : add(rank, 0, choose(rank));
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

    public int lanes(int rank) {
        return Math.max(1, lanesOf(peer(rank).transport()).size());
    }

    private List<Transport> lanesOf(Transport transport) {
        List<Transport> lanes = new ArrayList<>(transports);
        lanes.removeIf(other -> !other.name().equals(transport.name()));
        return lanes;
    }

    private Transport choose(int rank) {
        if (rank == engine.rank()) {
            return loopback;
        }
        for (Transport transport : transports) {
            String address = addresses.of(rank, transport.name(), 0, engine.standstill());
            if (address != null && transport.reaches(address)) {
                return transport;
            }
        }
        throw new YonderException("rank " + engine.rank() + " cannot reach rank " + rank + " by "
                + transports.stream().map(Transport::name).distinct().toList() + "; see yonder.transport");
    }

    private Peer add(int rank, int lane, Transport transport) {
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

    /** What a transport is told of the layers above. */
    Peers viewFor(Transport transport) {
        int lane = Math.max(0, lanesOf(transport).indexOf(transport));
        return new Peers() {
            @Override
            public String address(int rank) {
                String address = addresses.of(rank, transport.name(), lane, engine.standstill());
                if (address == null) {
                    throw new YonderException("rank " + rank + " has no lane " + lane + " of " + transport.name());
                }
                return address;
            }

            @Override
            public Receiver receiver(int rank) {
                Peer peer = lane == 0 ? firstLanes[rank] : otherLanes.get(Frame.pair(rank, lane));
                return (peer != null ? peer : add(rank, lane, transport)).receiver();
            }

            @Override
            public void died(int rank, String cause) {
                engine.roster().reportDeath(rank, cause);
            }

            @Override
            public BufferPool pool() {
                return engine.pool();
            }

            @Override
            public int largestMessage() {
                return engine.largestPayload() + Frame.MOST_WORDS * Long.BYTES;
            }

            @Override
            public int sendBufferBytes() {
                return Math.max(engine.settings().integer(Setting.PACK_BYTES), largestMessage() + Long.BYTES);
            }

            @Override
            public void standStill(int rank, String awaited, Runnable wait) {
                try (var _ = engine.standstill().begin(() -> awaited, () -> rank)) {
                    wait.run();
                }
            }
        };
    }

    /** What the ranks published. */
    public interface Addresses {
        /** A rank's address on a lane of a transport, or null if it has none. A look-up is a standstill. */
        @Nullable
        String of(int rank, String transport, int lane, Standstill standstill);
    }
}
