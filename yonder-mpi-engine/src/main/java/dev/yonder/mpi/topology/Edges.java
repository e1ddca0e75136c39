package dev.yonder.mpi.topology;

import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the caller's edges in a distributed graph. Null weights make it unweighted. */
public record Edges(Team team) {
    /** An edge travels as its source, its destination and its weight. */
    private static final int FIELDS = 3;

    public Topology adjacent(
            int[] sources, int @Nullable [] sourceWeights, int[] destinations, int @Nullable [] destinationWeights) {
        return new Topology.Distributed(
                ranks(sources, sources.length),
                weights(sourceWeights, sources.length),
                ranks(destinations, destinations.length),
                weights(destinationWeights, destinations.length),
                sourceWeights != null || destinationWeights != null);
    }

    /** Tells both ends of each edge about it. Collective. */
    public Topology scattered(int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        int[] heard = exchange(mail(ranks(sources, sources.length), degrees, destinations, weights));
        IntFunction<IntStream> mine = end -> IntStream.iterate(0, edge -> edge < heard.length, edge -> edge + FIELDS)
                .filter(edge -> heard[edge + end] == team.rank());
        return adjacent(
                mine.apply(1).map(edge -> heard[edge]).toArray(),
                weights == null
                        ? null
                        : mine.apply(1).map(edge -> heard[edge + 2]).toArray(),
                mine.apply(0).map(edge -> heard[edge + 1]).toArray(),
                weights == null
                        ? null
                        : mine.apply(0).map(edge -> heard[edge + 2]).toArray());
    }

    private int[][] mail(int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        Checks.requireLength(degrees.length, sources.length, "degrees");
        int edges = Math.toIntExact(IntStream.of(degrees)
                .limit(sources.length)
                .mapToLong(Items::checkedCount)
                .sum());
        int[] targets = ranks(destinations, edges);
        int[] heft = weights(weights, edges);
        List<IntStream.Builder> mail =
                Stream.generate(IntStream::builder).limit(team.size()).toList();
        int edge = 0;
        for (int i = 0; i < sources.length; i++) {
            for (int last = edge + degrees[i]; edge < last; edge++) {
                for (int end :
                        IntStream.of(sources[i], targets[edge]).distinct().toArray()) {
                    mail.get(end).add(sources[i]).add(targets[edge]).add(heft[edge]);
                }
            }
        }
        return mail.stream().map(letter -> letter.build().toArray()).toArray(int[][]::new);
    }

    private int[] exchange(int[][] mail) {
        long[] sent = Stream.of(mail)
                .mapToLong(letter -> (long) letter.length * Integer.BYTES)
                .toArray();
        long[] received = new long[team.size()];
        team.allToAll(MemorySegment.ofArray(sent), MemorySegment.ofArray(received));
        int[] heard = new int[Math.toIntExact(LongStream.of(received).sum() / Integer.BYTES)];
        int[] told = Stream.of(mail).flatMapToInt(IntStream::of).toArray();
        team.allToAll(
                MemorySegment.ofArray(told),
                Blocks.packed(sent),
                MemorySegment.ofArray(heard),
                Blocks.packed(received));
        return heard;
    }

    private int[] ranks(int[] ranks, int count) {
        Checks.requireLength(ranks.length, count, "ranks");
        return IntStream.of(ranks)
                .limit(count)
                .map(rank -> Checks.index(rank, team.size(), ErrorClass.RANK, "rank"))
                .toArray();
    }

    private static int[] weights(int @Nullable [] weights, int count) {
        if (weights == null) {
            return IntStream.generate(() -> 1).limit(count).toArray();
        }
        Checks.requireLength(weights.length, count, "weights");
        int[] used = Arrays.copyOf(weights, count);
        IntStream.of(used)
                .forEach(weight -> Checks.require(weight >= 0, ErrorClass.ARG, "an edge cannot weigh", weight));
        return used;
    }
}
