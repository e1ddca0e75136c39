package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Blocks;
import dev.yonder.internal.memory.Operand;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The division of a buffer into one block for each member, either by the user's {@link Blocks} or in equal sizes. Every
 * block can be cut into the same number of pieces, so that a batch works on one piece of each. Instances are reused.
 */
final class Partition {
    private @Nullable Blocks blocks;
    private int size;
    private long largest;
    private long total;
    private long pieces;
    private long unit;

    /** Checks that the blocks fit the team and a buffer that is read. */
    void divideSource(Operand buffer, @Nullable Blocks given, int members) {
        divide("source", buffer, given, members);
    }

    /** Checks that the blocks fit the team and a buffer that is written, and do not overlap. */
    void divideDestination(Operand buffer, @Nullable Blocks given, int members) {
        divide("destination", buffer, given, members);
        if (given != null && !isAscending()) {
            checkApart(given);
        }
    }

    private void divide(String role, Operand buffer, @Nullable Blocks given, int members) {
        if (given != null) {
            list(role, buffer, given, members);
            return;
        }
        repeat(buffer.bytes() / members, members);
        if (total != buffer.bytes()) {
            throw new IllegalArgumentException(
                    "the " + role + "'s " + buffer.bytes() + " bytes do not make " + members + " equal blocks");
        }
    }

    private void list(String role, Operand buffer, Blocks given, int members) {
        if (given.count() != members) {
            throw new IllegalArgumentException(
                    "the " + role + " has " + given.count() + " blocks, but the team has " + members + " members");
        }
        if (given.extent() > buffer.bytes()) {
            throw new IndexOutOfBoundsException(
                    "the blocks need " + given.extent() + " bytes, but the " + role + " has " + buffer.bytes());
        }
        adopt(given);
    }

    /** Makes each block an array of its own, at the offset by which {@link Buffers} finds it. */
    void listParts(Operand[] parts) {
        long[] offsets = new long[parts.length];
        long[] sizes = new long[parts.length];
        for (int rank = 0; rank < parts.length; rank++) {
            offsets[rank] = (long) rank << Buffers.PART_SHIFT;
            sizes[rank] = parts[rank].bytes();
        }
        adopt(Blocks.at(offsets, sizes));
    }

    private void adopt(Blocks given) {
        repeat(0, given.count());
        blocks = given;
        for (int rank = 0; rank < size; rank++) {
            largest = Math.max(largest, given.bytes(rank));
            total += given.bytes(rank);
        }
    }

    /** Makes blocks of one size. */
    void repeat(long blockBytes, int members) {
        blocks = null;
        size = members;
        largest = blockBytes;
        total = blockBytes * members;
        pieces = 1;
    }

    /** Makes blocks of whole units, as even as can be. The last ones may be short or empty. */
    void spread(long bytes, int members, long blockUnit) {
        repeat(Math.ceilDiv(Math.ceilDiv(bytes, blockUnit), members) * blockUnit, members);
        total = bytes;
    }

    /** Whether each block ends before the next begins. */
    boolean isAscending() {
        for (int rank = 1; blocks != null && rank < blocks.count(); rank++) {
            if (blocks.offset(rank - 1) + blocks.bytes(rank - 1) > blocks.offset(rank)) {
                return false;
            }
        }
        return true;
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

    /** Whether the caller gave no blocks. */
    boolean isEqual() {
        return blocks == null;
    }

    long total() {
        return total;
    }

    long largest() {
        return largest;
    }

    long bytes(int rank) {
        return blocks == null ? Math.min(largest, total - offset(rank)) : blocks.bytes(rank);
    }

    /** The user may give an empty block any offset, even one outside the buffer, so this returns 0 for it. */
    long offset(int rank) {
        if (blocks == null) {
            return Math.min(largest * rank, total);
        }
        return blocks.bytes(rank) == 0 ? 0 : blocks.offset(rank);
    }

    /**
     * Cuts the blocks so that one piece of each adds up to about {@code limit}. Rounding adds less than one unit for
     * each block.
     */
    void cut(long limit, long pieceUnit) {
        pieces = total <= limit ? 1 : Math.ceilDiv(total, limit);
        unit = pieceUnit;
    }

    /** Cuts the blocks so that the largest piece exceeds {@code limit} by less than one unit. */
    void cutLargest(long limit, long pieceUnit) {
        pieces = largest <= limit ? 1 : Math.ceilDiv(largest, limit);
        unit = pieceUnit;
    }

    long pieces() {
        return pieces;
    }

    private long stride(long blockBytes) {
        return pieces == 1 ? blockBytes : Math.ceilDiv(blockBytes, pieces * unit) * unit;
    }

    long largestPiece() {
        return stride(largest);
    }

    /** Where a piece begins in its block. */
    long pieceStart(int rank, long piece) {
        return piece == 0 ? 0 : Math.min(piece * stride(bytes(rank)), bytes(rank));
    }

    /** Where a piece begins in the buffer. */
    long pieceOffset(int rank, long piece) {
        return offset(rank) + pieceStart(rank, piece);
    }

    long pieceBytes(int rank, long piece) {
        return pieces == 1 ? bytes(rank) : pieceStart(rank, piece + 1) - pieceStart(rank, piece);
    }

    /** The size of one piece of every block. */
    long batchBytes(long piece) {
        long bytes = 0;
        for (int rank = 0; rank < size; rank++) {
            bytes += pieceBytes(rank, piece);
        }
        return bytes;
    }

    /** Refuses a buffer for this rank's own block that has another size. */
    void checkOwn(String role, Operand own, int rank) {
        if (own.bytes() != bytes(rank)) {
            throw new IllegalArgumentException(
                    "the " + role + " has " + own.bytes() + " bytes, but block " + rank + " has " + bytes(rank));
        }
    }

    /** The {@link Call#extent} of a call in which all ranks must give the same sizes. */
    long extent() {
        if (blocks == null) {
            return largest;
        }
        long digest = 0;
        for (int rank = 0; rank < size; rank++) {
            digest = Digests.add(digest, blocks.bytes(rank));
        }
        return digest | Long.MIN_VALUE;
    }
}
