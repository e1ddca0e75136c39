package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Blocks;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A buffer's division into one block for each member: by the caller's blocks, or else in equal parts. */
final class Partition {
    private final @Nullable Blocks blocks;
    private final long equalBytes;

    private Partition(@Nullable Blocks blocks, long equalBytes) {
        this.blocks = blocks;
        this.equalBytes = equalBytes;
    }

    /** Checks that the blocks fit the team and a buffer that is read. */
    static Partition ofSource(MemorySegment buffer, @Nullable Blocks blocks, int size) {
        return of("source", buffer, blocks, size);
    }

    /** Checks that the blocks fit the team and a buffer that is written, and do not overlap. */
    static Partition ofDestination(MemorySegment buffer, @Nullable Blocks blocks, int size) {
        Partition partition = of("destination", buffer, blocks, size);
        if (blocks != null) {
            checkApart(blocks);
        }
        return partition;
    }

    private static Partition of(String role, MemorySegment buffer, @Nullable Blocks blocks, int size) {
        if (blocks == null && buffer.byteSize() % size != 0) {
            throw new IllegalArgumentException(
                    "the " + role + "'s " + buffer.byteSize() + " bytes do not make " + size + " equal blocks");
        }
        if (blocks != null && blocks.count() != size) {
            throw new IllegalArgumentException(
                    "the " + role + " has " + blocks.count() + " blocks, but the team has " + size + " members");
        }
        if (blocks != null && blocks.extent() > buffer.byteSize()) {
            throw new IndexOutOfBoundsException(
                    "the blocks need " + blocks.extent() + " bytes, but the " + role + " has " + buffer.byteSize());
        }
        return new Partition(blocks, buffer.byteSize() / size);
    }

    private static void checkApart(Blocks blocks) {
        int[] order = IntStream.range(0, blocks.count())
                .filter(rank -> blocks.bytes(rank) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(blocks::offset))
                .mapToInt(Integer::intValue)
                .toArray();
        for (int i = 1; i < order.length; i++) {
            if (blocks.offset(order[i - 1]) + blocks.bytes(order[i - 1]) > blocks.offset(order[i])) {
                throw new IllegalArgumentException("blocks " + order[i - 1] + " and " + order[i]
                        + " of the destination overlap at offset " + blocks.offset(order[i]));
            }
        }
    }

    long bytes(int rank) {
        return blocks == null ? equalBytes : blocks.bytes(rank);
    }

    long offset(int rank) {
        return blocks == null ? equalBytes * rank : blocks.offset(rank);
    }

    MemorySegment block(MemorySegment buffer, int rank) {
        return buffer.asSlice(bytes(rank) == 0 ? 0 : offset(rank), bytes(rank));
    }

    /** Refuses a buffer for this rank's own block that has another size. */
    void checkOwn(String role, MemorySegment own, int rank) {
        if (own.byteSize() != bytes(rank)) {
            throw new IllegalArgumentException(
                    "the " + role + " has " + own.byteSize() + " bytes, but block " + rank + " has " + bytes(rank));
        }
    }

    /** The {@link Call#extent} of a call in which all ranks must give the same sizes. */
    long extent() {
        if (blocks == null) {
            return equalBytes;
        }
        long digest = 0;
        for (int rank = 0; rank < blocks.count(); rank++) {
            digest = Digests.add(digest, blocks.bytes(rank));
        }
        return digest | Long.MIN_VALUE;
    }
}
