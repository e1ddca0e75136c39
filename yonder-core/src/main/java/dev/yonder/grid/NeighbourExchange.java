package dev.yonder.grid;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Swaps payloads of any size, which the receiver need not know, with a fixed set of neighbours: for particles and agents that
 * change owner. Every rank makes the same exchanges, but waits only for its neighbours. For one thread at a time. A wait for a
 * rank that has died or left throws {@link dev.yonder.error.PeerFailedException}.
 */
public final class NeighbourExchange implements AutoCloseable {
    private final Team team;
    private final int[] targets;
    private final int[] sources;
    private final boolean byDirection;

    /** This thread is never started. A segment that it may not access belongs to a confined arena. */
    private final Thread stranger = Thread.ofVirtual().unstarted(() -> {});

    private boolean broken;

    private NeighbourExchange(Team parent, int[] targets, int[] sources, boolean byDirection) {
        // A team of its own keeps the payloads away from the program's receives.
        this.team = parent.split(0, parent.rank());
        this.targets = targets;
        this.sources = sources;
        this.byDirection = byDirection;
    }

    /**
     * Sets up an exchange across the faces of a grid. Payload {@code d} goes to {@code neighbour(d)}, and result {@code d} comes
     * from it. Where there is no neighbour both are empty. Collective; waits.
     */
    public static NeighbourExchange open(Grid grid) {
        return new NeighbourExchange(grid.team(), grid.neighbours(), grid.neighbours(), true);
    }

    /**
     * Sets up an exchange over any directed graph, such as that of {@link Grid#surrounding}. Collective; waits.
     *
     * @param targets the ranks that this one sends to. It may name itself, and a rank more than once.
     * @throws IllegalArgumentException on all ranks, if a target is not in the team
     */
    public static NeighbourExchange open(Team team, int... targets) {
        int[] own = targets.clone();
        SetupChecks.requireNoProblem(
                team,
                Arrays.stream(own).allMatch(target -> target >= 0 && target < team.size())
                        ? null
                        : "rank " + team.rank() + " has the targets " + Arrays.toString(own) + ", but the team has "
                                + team.size() + " ranks");
        int[] edgesTo = new int[team.size()];
        int[] edgesFrom = new int[team.size()];
        Arrays.stream(own).forEach(target -> edgesTo[target]++);
        team.allToAll(MemorySegment.ofArray(edgesTo), MemorySegment.ofArray(edgesFrom));
        int[] sources = IntStream.range(0, team.size())
                .flatMap(rank -> IntStream.generate(() -> rank).limit(edgesFrom[rank]))
                .toArray();
        return new NeighbourExchange(team, own, sources, false);
    }

    /** {@return the rank that each payload goes to, in a new array} */
    public int[] targets() {
        return targets.clone();
    }

    /** {@return the rank that each result comes from, in a new array; for a graph, in ascending order} */
    public int[] sources() {
        return sources.clone();
    }

    /**
     * Sends one payload to each target, and waits for one from each source. The payloads may be changed when this returns.
     * If a wait throws, those that had not left stay borrowed until their targets have taken them.
     *
     * @return new segments, which are the caller's and are garbage-collected, aligned for every primitive type
     * @throws IllegalArgumentException before anything is sent, if the number of payloads is wrong or one has nowhere to go
     * @throws IllegalStateException if an earlier exchange ended in the middle
     */
    public List<MemorySegment> exchange(List<MemorySegment> payloads) {
        return exchange(
                payloads,
                MemorySegment.NULL,
                (rank, tag) -> team.claim(rank, tag).receiveSegment());
    }

    private <R> List<R> exchange(List<MemorySegment> payloads, R fromNowhere, BiFunction<Integer, Integer, R> receive) {
        requirePayloads(payloads);
        broken = true;
        List<Request<?>> sends = new ArrayList<>();
        for (int edge = 0; edge < targets.length; edge++) {
            if (targets[edge] != Grid.NONE) {
                sends.add(send(targets[edge], byDirection ? edge : 0, payloads.get(edge)));
            }
        }
        List<R> results = new ArrayList<>();
        for (int edge = 0; edge < sources.length; edge++) {
            results.add(
                    sources[edge] == Grid.NONE
                            ? fromNowhere
                            : receive.apply(sources[edge], byDirection ? edge ^ 1 : 0));
        }
        Request.awaitAll(sends);
        broken = false;
        return results;
    }

    /** Exchanges arrays, as {@link #exchange(List)} does. */
    public byte[][] exchange(byte[]... payloads) {
        return exchange(Arrays.stream(payloads).map(MemorySegment::ofArray).toList(), new byte[0], team::receiveBytes)
                .toArray(byte[][]::new);
    }

    /** Ends this rank's use of the exchange, and never waits. Can be repeated. */
    @Override
    public void close() {
        team.close();
    }

    private Request<?> send(int rank, int tag, MemorySegment payload) {
        return payload.isAccessibleBy(stranger)
                ? team.sendAsync(rank, tag, payload)
                : team.sendAsync(rank, tag, payload, Layout.contiguous(DataType.BYTE, payload.byteSize()));
    }

    private void requirePayloads(List<MemorySegment> payloads) {
        if (broken) {
            throw new IllegalStateException("an earlier exchange ended in the middle, so payloads would be mixed up");
        }
        if (payloads.size() != targets.length) {
            throw new IllegalArgumentException(
                    payloads.size() + " payloads were given for " + targets.length + " targets");
        }
        for (int edge = 0; edge < targets.length; edge++) {
            long bytes = payloads.get(edge).byteSize();
            if (targets[edge] == Grid.NONE && bytes > 0) {
                throw new IllegalArgumentException(
                        "direction " + edge + " has no neighbour, but a payload of " + bytes + " bytes");
            }
        }
    }
}
