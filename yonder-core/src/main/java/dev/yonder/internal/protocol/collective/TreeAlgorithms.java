package dev.yonder.internal.protocol.collective;

/** The algorithms that move data within a group by messages, in a logarithmic number of steps. A root is at index 0. */
final class TreeAlgorithms {
    private final Schedule schedule;

    TreeAlgorithms(Schedule schedule) {
        this.schedule = schedule;
    }

    /** Broadcasts down a binomial tree. */
    void broadcast(Group group, long data, long bytes) {
        if (group.self() > 0) {
            schedule.receiveOneWay(group.rank(group.parent()), data, bytes);
            schedule.await();
        }
        for (int step = Integer.highestOneBit(group.span(group.self()) - 1); step > 0; step /= 2) {
            schedule.sendOneWay(group.rank(group.self() + step), data, bytes);
        }
        schedule.await();
    }

    /**
     * Starts one stage of a pipelined broadcast down a binary tree: a rank receives one piece while it forwards the
     * previous one. There is one stage more than there are pieces, and no rank sends more than twice the data.
     */
    void relay(Group group, long data, long bytes, long piece, long beat) {
        int self = group.self();
        long at = beat * piece;
        if (self > 0 && at < bytes) {
            schedule.receiveOneWay(group.rank((self - 1) / 2), data + at, Math.min(piece, bytes - at));
        }
        for (int child = 2 * self + 1; beat > 0 && child <= 2 * self + 2 && child < group.size(); child++) {
            schedule.sendOneWay(group.rank(child), data + at - piece, Math.min(piece, bytes - at + piece));
        }
    }

    /** Hands blocks down a binomial tree. The buffer starts with this rank's block, and holds those of its subtree. */
    void scatter(Group group, long buffer, BlockOffsets starts) {
        int self = group.self();
        if (self > 0) {
            schedule.receiveOneWay(group.rank(group.parent()), buffer, starts.bytes(self, group.span(self)));
            schedule.await();
        }
        for (int step = Integer.highestOneBit(group.span(self) - 1); step > 0; step /= 2) {
            int child = self + step;
            schedule.sendOneWay(
                    group.rank(child), buffer + starts.bytes(self, step), starts.bytes(child, group.span(child)));
        }
        schedule.await();
    }

    /** The reverse of {@link #scatter}. */
    void gather(Group group, long buffer, BlockOffsets starts) {
        int self = group.self();
        for (int step = 1; step < group.span(self); step *= 2) {
            int child = self + step;
            schedule.receiveOneWay(
                    group.rank(child), buffer + starts.bytes(self, step), starts.bytes(child, group.span(child)));
        }
        schedule.await();
        if (self > 0) {
            schedule.sendOneWay(group.rank(group.parent()), buffer, starts.bytes(self, group.span(self)));
            schedule.await();
        }
    }

    /**
     * Bruck's all-gather, with no rotation. A rank starts with its own block in place, and after each step has twice as many
     * from its own on. Blocks that wrap around the buffer's end go as two transfers.
     */
    void allGather(Group group, long buffer, BlockOffsets starts) {
        int size = group.size();
        int self = group.self();
        for (int have = 1; have < size; have *= 2) {
            int count = Math.min(have, size - have);
            schedule.send(
                    group.rank(self - have),
                    buffer + starts.at(self),
                    starts.bytes(self, Math.min(count, size - self)));
            if (self + count > size) {
                schedule.send(group.rank(self - have), buffer, starts.at(self + count - size));
            }
            int first = group.wrap(self + have);
            schedule.receive(
                    group.rank(first), buffer + starts.at(first), starts.bytes(first, Math.min(count, size - first)));
            if (first + count > size) {
                schedule.receive(group.rank(first), buffer, starts.at(first + count - size));
            }
            schedule.await();
        }
    }
}
