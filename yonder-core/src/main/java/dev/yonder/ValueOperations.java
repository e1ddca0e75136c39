package dev.yonder;

import dev.yonder.data.Codec;
import dev.yonder.data.Encoder;
import dev.yonder.error.CodecException;
import dev.yonder.internal.protocol.collective.UnevenArrays;
import dev.yonder.internal.protocol.tagged.Receives.Whole;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Team}'s calls on values, each of which travels as the bytes that its {@link Codec} writes. The rules are those of
 * the team's calls of the same names.
 *
 * {@snippet :
 * record Particle(long id, List<String> tags) {}
 * List<Particle> all = job.allGather(new Particle(job.rank(), List.of("new")), Codec.of(Particle.class));
 * }
 *
 * <p>A value is encoded before its call returns, also by a call that ends in {@code Async}, so none is borrowed. Bytes that cannot
 * be read throw {@link CodecException}, which holds them, and the team still works.
 */
public abstract sealed class ValueOperations permits ArrayOperations {
    ValueOperations() {}

    final Team team() {
        return (Team) this;
    }

    /** Sends a value, and waits as {@link Team#send(int, int, MemorySegment)} does. */
    public final <T> void send(int rank, int tag, T value, Codec<T> codec) {
        team().send(rank, tag, message(value, codec));
    }

    /** Starts a send of a value. */
    public final <T> Request<@Nullable Void> sendAsync(int rank, int tag, T value, Codec<T> codec) {
        return team().sendAsync(rank, tag, message(value, codec));
    }

    /** Waits for a message, and gives its value. {@link Team#claim} also tells the sender and tag. */
    public final <T> T receive(int rank, int tag, Codec<T> codec) {
        Objects.requireNonNull(codec, "codec");
        Whole message = team().receiveWhole(rank, tag);
        return decode(message.bytes(), message.rank(), codec);
    }

    /** Starts a receive of a value, which can be {@linkplain Request#cancel cancelled} until it is matched. */
    public final <T> Request<T> receiveAsync(int rank, int tag, Codec<T> codec) {
        Objects.requireNonNull(codec, "codec");
        return team().receiveWholeAsync(rank, tag).map(whole -> decode(whole.bytes(), whole.rank(), codec));
    }

    /** Gives every member the root's value. The others' are ignored, and may be null. Collective; waits. */
    public final <T> T broadcast(int root, @Nullable T value, Codec<T> codec) {
        byte[] bytes = UnevenBlocks.run(team(), broadcastOf(root, rootsBytes(root, value, codec)))
                .joined();
        return team().rank() == root ? Objects.requireNonNull(value) : decode(bytes, root, codec);
    }

    /** Starts {@link #broadcast(int, Object, Codec)}. The root gets a copy too. Collective; never waits. */
    public final <T> Request<T> broadcastAsync(int root, @Nullable T value, Codec<T> codec) {
        byte[] own = rootsBytes(root, value, codec);
        return UnevenBlocks.start(team(), broadcastOf(root, own))
                .map(arrays -> decode(team().rank() == root ? own : arrays.joined(), root, codec));
    }

    /** Gives the root each member's value in rank order, and the others an empty list. Collective; waits. */
    public final <T> List<T> gather(int root, T value, Codec<T> codec) {
        return decodeEach(UnevenBlocks.gather(team(), root, message(value, codec), byte[].class), codec);
    }

    /** Starts {@link #gather(int, Object, Codec)}. Collective; never waits. */
    public final <T> Request<List<T>> gatherAsync(int root, T value, Codec<T> codec) {
        return UnevenBlocks.start(
                        team(),
                        UnevenArrays.gather(UnevenBlocks.members(team()), root, message(value, codec), byte[].class))
                .map(all -> decodeEach(all, codec));
    }

    /** Gives all each member's value, in rank order. Collective; waits. */
    public final <T> List<T> allGather(T value, Codec<T> codec) {
        return decodeEach(UnevenBlocks.allGather(team(), message(value, codec), byte[].class), codec);
    }

    /** Starts {@link #allGather(Object, Codec)}. Collective; never waits. */
    public final <T> Request<List<T>> allGatherAsync(T value, Codec<T> codec) {
        return allEncodedAsync(value, codec).map(all -> decodeEach(all, codec));
    }

    /** Gives each member its one of the root's values. The others' are ignored, and may be null. Collective; waits. */
    public final <T> T scatter(int root, @Nullable List<T> values, Codec<T> codec) {
        return decode(team().scatter(root, rootsParts(root, values, codec)), root, codec);
    }

    /** Starts {@link #scatter(int, List, Codec)}. Collective; never waits. */
    public final <T> Request<T> scatterAsync(int root, @Nullable List<T> values, Codec<T> codec) {
        return team().scatterAsync(root, rootsParts(root, values, codec)).map(bytes -> decode(bytes, root, codec));
    }

    /** Sends value j to member j, and gives what each member sent here, in rank order. Collective; waits. */
    public final <T> List<T> allToAll(List<T> values, Codec<T> codec) {
        return decodeEach(team().allToAll(encodeEach(values, codec)), codec);
    }

    /** Starts {@link #allToAll(List, Codec)}. Collective; never waits. */
    public final <T> Request<List<T>> allToAllAsync(List<T> values, Codec<T> codec) {
        return team().allToAllAsync(encodeEach(values, codec)).map(parts -> decodeEach(parts, codec));
    }

    /**
     * Gathers the members' values on all, and combines them in rank order. Every member folds its own copies, so the combiner need
     * not commute and may change its operands. Collective; waits.
     */
    public final <T> T allReduce(T value, Codec<T> codec, BinaryOperator<T> combiner) {
        Objects.requireNonNull(combiner, "combiner");
        return allGather(value, codec).stream().reduce(combiner).orElseThrow();
    }

    /**
     * Starts {@link #allReduce(Object, Codec, BinaryOperator)}. The combiner runs on the first thread that asks for the result.
     * Collective; never waits.
     */
    public final <T> Request<T> allReduceAsync(T value, Codec<T> codec, BinaryOperator<T> combiner) {
        Objects.requireNonNull(combiner, "combiner");
        return allEncodedAsync(value, codec)
                .map(all -> decodeEach(all, codec).stream().reduce(combiner).orElseThrow());
    }

    private <T> Request<UnevenArrays<byte[]>> allEncodedAsync(T value, Codec<T> codec) {
        return UnevenBlocks.start(
                team(), UnevenArrays.allGather(UnevenBlocks.members(team()), message(value, codec), byte[].class));
    }

    private UnevenArrays<byte[]> broadcastOf(int root, byte[] bytes) {
        return UnevenArrays.broadcast(UnevenBlocks.members(team()), root, MemorySegment.ofArray(bytes));
    }

    /** The encoder's buffer is the message's source, so a large value is not copied before it leaves. */
    private static <T> MemorySegment message(T value, Codec<T> codec) {
        return new Encoder().writeChecked(value, codec).segment();
    }

    private <T> byte[] rootsBytes(int root, @Nullable T value, Codec<T> codec) {
        team().jobRank(root);
        Objects.requireNonNull(codec, "codec");
        return team().rank() == root ? codec.encode(Objects.requireNonNull(value, "the root's value")) : new byte[0];
    }

    private <T> byte @Nullable [][] rootsParts(int root, @Nullable List<T> values, Codec<T> codec) {
        Objects.requireNonNull(codec, "codec");
        return team().rank() == root ? encodeEach(Objects.requireNonNull(values, "the root's values"), codec) : null;
    }

    private static <T> byte[][] encodeEach(List<T> values, Codec<T> codec) {
        return values.stream().map(codec::encode).toArray(byte[][]::new);
    }

    static <T> T decode(byte[] bytes, int source, Codec<T> codec) {
        try {
            return codec.decode(bytes);
        } catch (CodecException e) {
            throw new CodecException("cannot read the value from rank " + source + ": " + e.getMessage(), e, bytes);
        }
    }

    private static <T> List<T> decodeEach(byte[][] parts, Codec<T> codec) {
        List<T> values = new ArrayList<>(parts.length);
        for (int rank = 0; rank < parts.length; rank++) {
            values.add(decode(parts[rank], rank, codec));
        }
        return values;
    }

    private static <T> List<T> decodeEach(UnevenArrays<byte[]> all, Codec<T> codec) {
        List<T> values = new ArrayList<>(all.blocks().count());
        for (int rank = 0; rank < all.blocks().count(); rank++) {
            int from = (int) all.blocks().offset(rank);
            int to = from + (int) all.blocks().bytes(rank);
            values.add(decode(Arrays.copyOfRange(all.joined(), from, to), rank, codec));
        }
        return values;
    }
}
