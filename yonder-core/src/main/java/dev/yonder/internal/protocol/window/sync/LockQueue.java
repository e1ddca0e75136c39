package dev.yonder.internal.protocol.window.sync;

import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Roster;
import dev.yonder.internal.protocol.window.part.PartHeader;
import dev.yonder.internal.protocol.window.part.WindowContext;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The owner's side of the lock on its part: it grants in order of arrival, so that no writer starves, and refuses those who
 * wait for a holder that will never unlock. Guarded by the engine lock.
 */
final class LockQueue {
    private final WindowContext context;
    private final PartHeader header;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();

    /** The members that have closed the window with the lock held, and what they did, as in "left the job". */
    private final Map<Integer, String> abandoned = new HashMap<>();

    private record Waiter(int rank, long id, boolean exclusive) {}

    LockQueue(WindowContext context, PartHeader header) {
        this.context = context;
        this.header = header;
    }

    void join(Frame frame) {
        Waiter waiter = new Waiter(context.sender(frame), frame.word(1), frame.word(2) != 0);
        waiters.addLast(waiter);
        header.setQueued(true);
        grant();
    }

    void withdraw(Frame frame) {
        int rank = context.sender(frame);
        long id = frame.word(1);
        if (waiters.removeIf(waiter -> waiter.rank == rank && waiter.id == id)) {
            context.tell(rank, SyncFrames.VERDICT, id, SyncFrames.WITHDRAWN);
            grant();
        }
    }

    void unlock(Frame frame) {
        int rank = context.sender(frame);
        boolean exclusive = frame.word(1) != 0;
        if (!holds(rank, exclusive)) {
            throw frame.malformed("releases a lock that it does not hold");
        }
        if (header.unlock(rank, exclusive)) {
            grant();
        }
    }

    void abandon(Frame frame) {
        abandoned.put(context.sender(frame), frame.word(1) != 0 ? "left the job" : "closed the window");
        grant();
    }

    void died(int rank) {
        waiters.removeIf(waiter -> waiter.rank == rank);
        grant();
    }

    void grant() {
        for (Waiter head = waiters.peekFirst(); head != null; head = waiters.peekFirst()) {
            if (header.tryGrant(head.rank, head.exclusive)) {
                context.tell(head.rank, SyncFrames.VERDICT, head.id, SyncFrames.GRANTED);
            } else if (!refuseIfHopeless(head)) {
                return;
            }
            waiters.removeFirst();
        }
        header.setQueued(false);
    }

    void forEachConflict(BiConsumer<Integer, Integer> waiterAndHolder) {
        for (int rank = 0; rank < context.members().size() && !waiters.isEmpty(); rank++) {
            if (holds(rank, true) || holds(rank, false)) {
                int holder = context.members().jobRank(rank);
                waiters.forEach(
                        waiter -> waiterAndHolder.accept(context.members().jobRank(waiter.rank), holder));
            }
        }
    }

    private boolean holds(int rank, boolean exclusive) {
        return exclusive ? header.exclusiveHolder() == rank : header.isSharedBy(rank);
    }

    private boolean refuseIfHopeless(Waiter waiter) {
        int exclusiveHolder = header.exclusiveHolder();
        if (exclusiveHolder != PartHeader.NOBODY) {
            return refuseIfLost(waiter, exclusiveHolder);
        }
        for (int rank = 0; waiter.exclusive && rank < context.members().size(); rank++) {
            if (header.isSharedBy(rank) && refuseIfLost(waiter, rank)) {
                return true;
            }
        }
        return false;
    }

    private boolean refuseIfLost(Waiter waiter, int holder) {
        Roster roster = context.engine().roster();
        int jobRank = context.members().jobRank(holder);
        String action = abandoned.get(holder);
        if (action == null && !roster.isDead(jobRank)) {
            roster.watch(jobRank);
            return false;
        }
        String holding = "it held the lock on rank " + context.members().rank() + "'s part of a window, which rank "
                + waiter.rank + " asked for in Window." + (waiter.exclusive ? "lock" : "lockShared");
        String text = action != null
                ? "rank " + jobRank + " " + action + " while " + holding
                : String.valueOf(roster.lost(jobRank, holding).getMessage());
        context.peer(waiter.rank).post(SyncFrames.VERDICT, text, context.key(), waiter.id, jobRank);
        return true;
    }
}
