package dev.yonder.internal.protocol.collective;

/**
 * The algorithms that pass blocks round a ring. They take a step for each rank, and in return move no byte more than they must,
 * for any number of ranks and any layout. Each works on one piece of every block.
 */
final class RingAlgorithms {
    /** The most of a block that one transfer moves. */
    static final long PIECE_BYTES = 1 << 20;

    private static final long LEAST_BLOCK_BYTES_PER_LEVEL = 16 << 10;

    private final Schedule schedule;

    RingAlgorithms(Schedule schedule) {
        this.schedule = schedule;
    }

    /** Whether the blocks are large enough that the additional steps cost little. Two ranks need none. */
    static boolean pays(Group group, long totalBytes) {
        return group.size() == 2 || totalBytes / group.size() >= LEAST_BLOCK_BYTES_PER_LEVEL * group.depth();
    }

    /**
     * Reduces one piece of every block, and leaves this rank's result at {@code into}. The operands are not combined in
     * rank order.
     */
    void reduceScatter(Group group, Partition blocks, long piece, long from, long into) {
        int self = group.self();
        long inbox = schedule.temporary(blocks.largestPiece());
        long carried = schedule.temporary(group.size() > 2 ? blocks.largestPiece() : 0);
        int given = group.wrap(self - 1);
        long outgoing = from + blocks.pieceOffset(given, piece);
        for (int step = 1; step < group.size(); step++) {
            int taken = group.wrap(given - 1);
            long bytes = blocks.pieceBytes(taken, piece);
            schedule.send(group.rank(self + 1), outgoing, blocks.pieceBytes(given, piece));
            schedule.receive(group.rank(self - 1), inbox, bytes);
            schedule.await();
            schedule.combine(inbox, from + blocks.pieceOffset(taken, piece), taken == self ? into : carried, bytes);
            outgoing = carried;
            given = taken;
        }
        schedule.release(inbox);
    }

    /** All-gathers one piece of every block. Each rank's own piece must already be in the buffer. */
    void allGather(Group group, Partition blocks, long piece, long buffer) {
        int self = group.self();
        int given = self;
        for (int step = 1; step < group.size(); step++) {
            int taken = group.wrap(given - 1);
            schedule.send(
                    group.rank(self + 1), buffer + blocks.pieceOffset(given, piece), blocks.pieceBytes(given, piece));
            schedule.receive(
                    group.rank(self - 1), buffer + blocks.pieceOffset(taken, piece), blocks.pieceBytes(taken, piece));
            schedule.await();
            given = taken;
        }
    }
}
