package dev.yonder.internal.protocol.collective;

import org.jspecify.annotations.Nullable;

/**
 * A team as its hosts' mates below and their leaders above, and the stage on this rank's host. That stage uses the slots where
 * the mates have them, and else binomial trees of messages. Mates are named by their index.
 */
final class Tiers {
    final Hosts hosts;
    final Group mates;
    final Group leaders;
    final @Nullable SlotMoves slotMoves;

    private final Schedule schedule;
    private final Trees trees;
    private final Folds folds;
    private final @Nullable SlotFolds slotFolds;

    Tiers(Schedule schedule, Hosts hosts, int self, @Nullable Slots slots) {
        this.schedule = schedule;
        this.hosts = hosts;
        this.mates = hosts.mates(self);
        this.leaders = hosts.leaders(self);
        this.trees = new Trees(schedule);
        this.folds = new Folds(schedule);
        Rounds rounds = slots == null ? null : new Rounds(schedule, slots, mates);
        this.slotMoves = rounds == null ? null : new SlotMoves(schedule, rounds);
        this.slotFolds = rounds == null ? null : new SlotFolds(schedule, rounds);
    }

    boolean isOneHost() {
        return leaders.size() == 1;
    }

    boolean leads() {
        return mates.self() == 0;
    }

    /** The algorithms on the slots, if there are slots and they can hold data that is cut at multiples of a unit. */
    @Nullable
    SlotFolds slotFolds(long unit) {
        return slotFolds != null && slotFolds.fits(unit) ? slotFolds : null;
    }

    /** Gives the combination of the mates' operands to one of them, or to {@link Rounds#ALL}. */
    void reduce(long from, long into, long bytes, int reader, long unit) {
        SlotFolds onSlots = slotFolds(unit);
        if (onSlots != null) {
            onSlots.reduce(from, into, bytes, reader, unit);
        } else {
            reduceByMessages(from, into, bytes, reader);
        }
    }

    private void reduceByMessages(long from, long into, long bytes, int reader) {
        boolean passesOn = reader > 0 && leads();
        long result = passesOn ? schedule.temporary(bytes) : into;
        folds.reduceByTree(mates, from, result, bytes);
        if (reader == Rounds.ALL) {
            trees.broadcast(mates, into, bytes);
        } else if (passesOn) {
            schedule.sendOneWay(mates.rank(reader), result, bytes);
        } else if (reader > 0 && reader == mates.self()) {
            schedule.receiveOneWay(mates.rank(0), into, bytes);
        }
        schedule.await();
    }

    void broadcast(int root, long place, long bytes) {
        if (slotMoves != null) {
            slotMoves.broadcast(root, place, bytes);
        } else if (mates.size() > 1) {
            trees.broadcast(mates.from(root), place, bytes);
        }
    }
}
