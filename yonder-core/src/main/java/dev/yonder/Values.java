package dev.yonder;

import dev.yonder.UnevenBlocks.Joined;
import dev.yonder.data.Codec;
import dev.yonder.error.CodecException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A team's collectives on values. Values are encoded before the first step and decoded after the last, so a codec that throws
 * leaves the team working.
 */
final class Values {
    private Values() {}

    static <T> T decode(byte[] bytes, int source, Codec<T> codec) {
        try {
            return codec.decode(bytes);
        } catch (CodecException e) {
            throw new CodecException("cannot read the value from rank " + source + ": " + e.getMessage(), e, bytes);
        }
    }

    static <T> T broadcast(Team team, int root, @Nullable T value, Codec<T> codec) {
        Objects.requireNonNull(codec, "codec");
        if (team.rank() != root) {
            return decode(UnevenBlocks.broadcast(team, root, new byte[0]), root, codec);
        }
        T own = Objects.requireNonNull(value, "the root's value");
        UnevenBlocks.broadcast(team, root, codec.encode(own));
        return own;
    }

    static <T> List<T> gather(Team team, int root, T value, Codec<T> codec) {
        return split(UnevenBlocks.gather(team, root, MemorySegment.ofArray(codec.encode(value)), byte[].class), codec);
    }

    static <T> List<T> allGather(Team team, T value, Codec<T> codec) {
        return split(UnevenBlocks.allGather(team, MemorySegment.ofArray(codec.encode(value)), byte[].class), codec);
    }

    static <T> T scatter(Team team, int root, @Nullable List<T> values, Codec<T> codec) {
        Objects.requireNonNull(codec, "codec");
        byte[][] parts =
                team.rank() == root ? encode(Objects.requireNonNull(values, "the root's values"), codec) : null;
        return decode(team.scatter(root, parts), root, codec);
    }

    static <T> List<T> allToAll(Team team, List<T> values, Codec<T> codec) {
        byte[][] parts = team.allToAll(encode(values, codec));
        List<T> arrived = new ArrayList<>(parts.length);
        for (int rank = 0; rank < parts.length; rank++) {
            arrived.add(decode(parts[rank], rank, codec));
        }
        return arrived;
    }

    /** Every member folds the same copies in the same order, so the combiner need not commute and may change its operands. */
    static <T> T allReduce(Team team, T value, Codec<T> codec, BinaryOperator<T> combiner) {
        Objects.requireNonNull(combiner, "combiner");
        return allGather(team, value, codec).stream().reduce(combiner).orElseThrow();
    }

    private static <T> byte[][] encode(List<T> values, Codec<T> codec) {
        return values.stream().map(codec::encode).toArray(byte[][]::new);
    }

    private static <T> List<T> split(Joined<byte[]> all, Codec<T> codec) {
        List<T> values = new ArrayList<>(all.blocks().count());
        for (int rank = 0; rank < all.blocks().count(); rank++) {
            int from = (int) all.blocks().offset(rank);
            int to = from + (int) all.blocks().bytes(rank);
            values.add(decode(Arrays.copyOfRange(all.joined(), from, to), rank, codec));
        }
        return values;
    }
}
