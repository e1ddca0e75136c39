package dev.yonder;

import dev.yonder.data.Blocks;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collectives on arrays whose lengths the receivers do not know. Each first exchanges labels, and then the data. A label is
 * a block's size in bytes, with the index of its array's type in the lowest byte.
 */
final class UnevenBlocks {
    private static final List<Class<?>> TYPES = List.of(
            byte[].class, short[].class, char[].class, int[].class, long[].class, float[].class, double[].class);
    private static final int[] ELEMENT_BYTES = {1, 2, 2, 4, 8, 4, 8};
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private UnevenBlocks() {}

    /** The members' blocks in one array, and where each lies in it. */
    record Joined<A>(A joined, Blocks blocks) {}

    static <A> Joined<A> allGather(Team team, MemorySegment mine, Class<A> type) {
        return underCollectiveLock(team, Collective.ALL_GATHER_BLOCKS, () -> {
            long[] labels = new long[team.size()];
            team.allGather(new long[] {label(mine.byteSize(), type)}, labels);
            Joined<A> all = room(labels, type);
            team.allGather(mine, Segments.ofArray(all.joined), all.blocks);
            return all;
        });
    }

    static <A> Joined<A> gather(Team team, int root, MemorySegment mine, Class<A> type) {
        team.jobRank(root);
        return underCollectiveLock(team, Collective.GATHER_BLOCKS, () -> {
            long[] labels = new long[team.rank() == root ? team.size() : 0];
            team.gather(root, new long[] {label(mine.byteSize(), type)}, labels);
            Joined<A> all = room(labels, type);
            team.gather(root, mine, Segments.ofArray(all.joined), all.blocks);
            return all;
        });
    }

    /** Gives the others an array with the root's bytes. */
    static byte[] broadcast(Team team, int root, byte[] bytes) {
        team.jobRank(root);
        return underCollectiveLock(team, Collective.BROADCAST, () -> {
            long[] label = {label(bytes.length, byte[].class)};
            team.broadcast(root, label);
            byte[] data = team.rank() == root ? bytes : allocate(bytesOf(label[0], root, byte[].class), byte[].class);
            team.broadcast(root, data);
            return data;
        });
    }

    static <A> A scatter(Team team, int root, A @Nullable [] parts, Class<A> type) {
        long[] labels = rootsLabels(team, root, parts, type);
        Joined<A> outgoing = join(parts, labels, type);
        return underCollectiveLock(team, Collective.SCATTER_BLOCKS, () -> {
            long[] label = new long[1];
            team.scatter(root, labels, label);
            A mine = allocate(bytesOf(label[0], root, type), type);
            team.scatter(root, Segments.ofArray(outgoing.joined), outgoing.blocks, Segments.ofArray(mine));
            return mine;
        });
    }

    static <A> A[] allToAll(Team team, A[] parts, Class<A> type) {
        long[] sent = labels(team, parts, type);
        Joined<A> outgoing = join(parts, sent, type);
        return underCollectiveLock(team, Collective.ALL_TO_ALL_BLOCKS, () -> {
            long[] labels = new long[team.size()];
            team.allToAll(sent, labels);
            Joined<A> incoming = room(labels, type);
            team.allToAll(
                    Segments.ofArray(outgoing.joined),
                    outgoing.blocks,
                    Segments.ofArray(incoming.joined),
                    incoming.blocks);
            A[] arrived = parts.clone();
            for (int rank = 0, at = 0; rank < arrived.length; rank++) {
                arrived[rank] = allocate(incoming.blocks.bytes(rank), type);
                int length = Array.getLength(arrived[rank]);
                System.arraycopy(incoming.joined, at, arrived[rank], 0, length);
                at += length;
            }
            return arrived;
        });
    }

    static <A> Request<A> allGatherAsync(Team team, MemorySegment mine, Class<A> type) {
        return BackgroundCall.start(
                team, Collective.ALL_GATHER_BLOCKS, mine.byteSize(), own -> allGather(own, mine, type).joined);
    }

    static <A> Request<A> gatherAsync(Team team, int root, MemorySegment mine, Class<A> type) {
        team.jobRank(root);
        return BackgroundCall.start(
                team, Collective.GATHER_BLOCKS, mine.byteSize(), own -> gather(own, root, mine, type).joined);
    }

    static <A> Request<A> scatterAsync(Team team, int root, A @Nullable [] parts, Class<A> type) {
        rootsLabels(team, root, parts, type);
        long bytes = team.rank() == root ? bytesIn(Objects.requireNonNull(parts)) : 0;
        return BackgroundCall.start(team, Collective.SCATTER_BLOCKS, bytes, own -> scatter(own, root, parts, type));
    }

    static <A> Request<A[]> allToAllAsync(Team team, A[] parts, Class<A> type) {
        labels(team, parts, type);
        return BackgroundCall.start(
                team, Collective.ALL_TO_ALL_BLOCKS, bytesIn(parts), own -> allToAll(own, parts, type));
    }

    private static long bytesIn(Object[] parts) {
        long bytes = 0;
        for (Object part : parts) {
            bytes += Segments.ofArray(part).byteSize();
        }
        return bytes;
    }

    /** No other thread's collective comes between the steps, and a member that stops between them breaks the team. */
    private static <R> R underCollectiveLock(Team team, Collective call, Supplier<R> steps) {
        Collectives collectives = team.state().collectives();
        collectives.lock(call);
        try {
            return steps.get();
        } catch (RuntimeException | Error e) {
            collectives.abandon(call, e);
            throw e;
        } finally {
            collectives.unlock();
        }
    }

    private static <A> long[] rootsLabels(Team team, int root, A @Nullable [] parts, Class<A> type) {
        team.jobRank(root);
        return team.rank() == root ? labels(team, Objects.requireNonNull(parts, "parts"), type) : new long[0];
    }

    /** Refuses parts that are not one for each member. */
    private static <A> long[] labels(Team team, A[] parts, Class<A> type) {
        if (parts.length != team.size()) {
            throw new IllegalArgumentException("there are " + parts.length + " parts for " + team.size() + " members");
        }
        long[] labels = new long[parts.length];
        for (int rank = 0; rank < parts.length; rank++) {
            if (parts[rank] == null) {
                throw new NullPointerException("the part for rank " + rank + " is null");
            }
            labels[rank] = label(Segments.ofArray(parts[rank]).byteSize(), type);
        }
        return labels;
    }

    private static <A> Joined<A> join(A @Nullable [] parts, long[] labels, Class<A> type) {
        Joined<A> all = room(labels, type);
        for (int rank = 0, at = 0; parts != null && rank < labels.length; rank++) {
            int length = Array.getLength(parts[rank]);
            System.arraycopy(parts[rank], 0, all.joined, at, length);
            at += length;
        }
        return all;
    }

    private static <A> Joined<A> room(long[] labels, Class<A> type) {
        long[] sizes = new long[labels.length];
        Arrays.setAll(sizes, rank -> bytesOf(labels[rank], rank, type));
        Blocks blocks = Blocks.packed(sizes);
        return new Joined<>(allocate(blocks.extent(), type), blocks);
    }

    private static long label(long bytes, Class<?> type) {
        return (bytes << Byte.SIZE) | TYPES.indexOf(type);
    }

    private static long bytesOf(long label, int rank, Class<?> type) {
        int index = (int) label & 0xff;
        if (index != TYPES.indexOf(type)) {
            String other = index < TYPES.size() ? TYPES.get(index).getSimpleName() : "something else";
            throw new CollectiveMismatchException(
                    "rank " + rank + " gives " + other + " where this rank gives " + type.getSimpleName());
        }
        return label >>> Byte.SIZE;
    }

    private static <A> A allocate(long bytes, Class<A> type) {
        long length = bytes / ELEMENT_BYTES[TYPES.indexOf(type)];
        if (length > LONGEST_ARRAY) {
            throw new LimitExceededException("the blocks have " + length
                    + " elements together, which no array holds; use the form with segments and Blocks");
        }
        return type.cast(Array.newInstance(type.componentType(), (int) length));
    }
}
