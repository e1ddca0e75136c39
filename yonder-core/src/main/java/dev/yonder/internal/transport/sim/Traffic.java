package dev.yonder.internal.transport.sim;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** All that is on its way between the ranks, and the seeded choice of what moves next. Guarded by the network's lock. */
final class Traffic {
    private static final int SHORT_CUT_BYTES = 64;

    private final List<Station> stations = new ArrayList<>();
    private final BusyLanes busy = new BusyLanes();
    private final SplittableRandom random;
    private final ObjIntConsumer<Arrival> arrivals;
    private long digest;

    private static final class Station {
        /** By receiver. The two lanes of a pair are made together. */
        final Map<Integer, Lane> outgoing = new HashMap<>();

        Arrival.@Nullable Kind ending;
        boolean closed;
        long writes;
        long bytes;
    }

    /** Makes an empty network, which hands what arrives, and at which rank, to the consumer. */
    Traffic(int size, long seed, ObjIntConsumer<Arrival> arrivals) {
        for (int rank = 0; rank < size; rank++) {
            addStation();
        }
        random = new SplittableRandom(seed);
        this.arrivals = arrivals;
    }

    void addStation() {
        stations.add(new Station());
        busy.addSender();
    }

    boolean isIdle() {
        return busy.isEmpty();
    }

    long digest() {
        return digest;
    }

    long writes(int rank) {
        return stations.get(rank).writes;
    }

    long bytes(int rank) {
        return stations.get(rank).bytes;
    }

    List<Integer> peersOf(int rank) {
        return List.copyOf(stations.get(rank).outgoing.keySet());
    }

    Lane lane(int from, int to) {
        Lane lane = stations.get(from).outgoing.get(to);
        if (lane == null) {
            lane = open(from, to);
            open(to, from);
        }
        return lane;
    }

    long write(Lane lane, MemorySegment first, MemorySegment second) {
        long taken = lane.write(first, second);
        Station station = stations.get(lane.from);
        station.writes += Long.signum(taken);
        station.bytes += taken;
        busy.update(lane);
        return taken;
    }

    /** Makes one move, and gives the rank that has something to do now. */
    int step() {
        Lane lane = busy.choose(random);
        int pending = lane.pendingBytes();
        int rank = lane.to;
        int bytes = 0;
        if (lane.refused && pending < Lane.CAPACITY_BYTES && (pending == 0 || random.nextBoolean())) {
            lane.refused = false;
            rank = lane.from;
        } else if (pending == 0) {
            deliverEnd(lane);
        } else {
            bytes = cut(pending);
            deliver(lane, bytes, random.nextBoolean() ? Arrival.Kind.BYTES : Arrival.Kind.PLACEABLE_BYTES);
        }
        busy.update(lane);
        digest = mix(mix(mix(digest, lane.from), lane.to), bytes);
        return rank;
    }

    /** Ends a rank's streams. Every rank has left by now, so there is no point in delaying what remains. */
    void finish(int rank) {
        Station station = stations.get(rank);
        station.ending = Arrival.Kind.END;
        for (Lane lane : station.outgoing.values()) {
            lane.end(Arrival.Kind.END);
            if (lane.pendingBytes() > 0) {
                deliver(lane, lane.pendingBytes(), Arrival.Kind.BYTES);
            }
            deliverEnd(lane);
            busy.update(lane);
        }
    }

    void close(int rank) {
        Station station = stations.get(rank);
        Arrival.Kind ending = station.ending == null ? Arrival.Kind.DEATH : station.ending;
        station.ending = ending;
        station.closed = true;
        for (Lane lane : station.outgoing.values()) {
            lane.end(ending);
            busy.update(lane);
            drop(lane(lane.to, rank));
        }
    }

    /** Breaks the connection of two ranks. Each finds out at a step of its own. */
    void disconnect(int first, int second) {
        for (Lane lane : List.of(lane(first, second), lane(second, first))) {
            lane.cut();
            busy.update(lane);
        }
    }

    /** Closes one end of a connection, as a socket would be: the other end reads what was written, and then a break. */
    void abandon(Lane outgoing) {
        outgoing.end(Arrival.Kind.BREAK);
        busy.update(outgoing);
        drop(lane(outgoing.to, outgoing.from));
    }

    private void drop(Lane lane) {
        lane.drop();
        busy.update(lane);
    }

    private Lane open(int from, int to) {
        Lane lane = new Lane(from, to);
        Station sender = stations.get(from);
        sender.outgoing.put(to, lane);
        if (stations.get(to).closed) {
            lane.drop();
        } else if (sender.ending != null) {
            lane.end(sender.ending);
            busy.update(lane);
        }
        return lane;
    }

    /** Half of all moves take everything; the others cut anywhere, or within the first few bytes, where a header is. */
    private int cut(int pending) {
        return switch (random.nextInt(8)) {
            case 0 -> 1 + random.nextInt(Math.min(pending, SHORT_CUT_BYTES));
            case 1, 2, 3 -> 1 + random.nextInt(pending);
            default -> pending;
        };
    }

    private void deliver(Lane lane, int bytes, Arrival.Kind kind) {
        arrivals.accept(new Arrival(lane.from, kind, lane.take(bytes)), lane.to);
    }

    private void deliverEnd(Lane lane) {
        Arrival end = lane.takeEnd();
        if (end != null) {
            arrivals.accept(end, lane.to);
        }
    }

    private static long mix(long hash, long value) {
        long product = (hash + value + 1) * 0x9e37_79b9_7f4a_7c15L;
        return product ^ (product >>> 29);
    }
}
