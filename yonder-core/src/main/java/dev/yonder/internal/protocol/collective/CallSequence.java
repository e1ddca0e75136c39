package dev.yonder.internal.protocol.collective;

import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.protocol.team.LostMembers;
import dev.yonder.internal.protocol.team.Members;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one team's collectives on one rank, and detects the mismatches that would make them hang. Guarded by the
 * engine lock.
 *
 * <p>Ranks that are in different calls may send each other nothing. So a call that takes long sends INQUIRE to the
 * ranks that it waits for, and they compare its signature with their own call of that number. A rank that finds a
 * mismatch, or waits for a rank that has left, declares the team BROKEN from that call on. Each rank forwards that
 * frame to the ranks 1, 2, 4 and so on after it.
 */
final class CallSequence {
    static final int INQUIRE = FrameTable.COLLECTIVE;
    static final int BROKEN = FrameTable.COLLECTIVE + 1;

    private static final int REMEMBERED_CALLS = 64;
    private static final int INSPECTIONS_PER_INQUIRY = 8;
    private static final int MISMATCH = -1;
    private static final int GIVEN_UP = -2;

    private final Engine engine;
    private final Members members;
    private final LostMembers losses;
    private final boolean includesLeavers;
    private final long[] signatures = new long[REMEMBERED_CALLS];
    private final long[] extents = new long[REMEMBERED_CALLS];
    private final RunningCalls running = new RunningCalls();
    private long entered;
    private boolean closed;
    private @Nullable Breakage breakage;

    /** {@code includesLeavers} is true only for the team whose collectives implement leaving the job. */
    CallSequence(Engine engine, Members members, boolean includesLeavers) {
        this.engine = engine;
        this.members = members;
        this.losses = new LostMembers(engine.roster(), members);
        this.includesLeavers = includesLeavers;
    }

    /** Numbers the next call of a running engine, or throws if it cannot succeed. It must {@link #exit} when it succeeds. */
    void enter(Call call) {
        call.number = entered;
        call.age = 0;
        remember(call.signature, call.extent);
        if (breakage != null || losses.any()) {
            checkPossible(call);
        }
        running.add(call);
    }

    private void remember(long signature, long extent) {
        int slot = (int) entered++ & REMEMBERED_CALLS - 1;
        signatures[slot] = signature;
        extents[slot] = extent;
    }

    /** Numbers a call that works even on a broken team. Members that are in another call then find out. */
    void note(long signature) {
        // After a failure the members' numbers differ, and all their calls throw anyway.
        if (breakage == null && firstDeadMember() < 0) {
            remember(signature, 0);
        }
    }

    private int firstDeadMember() {
        return members.firstDead(engine.roster().membership());
    }

    private void checkPossible(Call call) {
        if (breakage != null && breakage.from <= call.number) {
            throw breakage.exception();
        }
        int dead = firstDeadMember();
        if (dead >= 0) {
            throw lost(dead, call);
        }
    }

    void exit(Call call) {
        running.remove(call);
    }

    /** Whether this team's calls run while ranks are closing their streams. Such calls cannot ask for credit. */
    boolean includesLeavers() {
        return includesLeavers;
    }

    /** Whether every further call must fail. With no lock it may lag. */
    boolean isBroken() {
        return breakage != null || firstDeadMember() >= 0;
    }

    long entered() {
        return entered;
    }

    /** Whether any of the team's first {@code calls} calls is still running. */
    boolean isRunningAnyOf(long calls) {
        return running.all().stream().anyMatch(call -> call.number < calls);
    }

    boolean isIdle() {
        return running.isEmpty();
    }

    /** Compares another rank's call with this rank's of the same number, if it has made that one. */
    boolean agrees(int source, long number, long signature, long extent) {
        if (losses.any() && firstDeadMember() >= 0) {
            // After a death, calls fail at once and the members' numbers diverge. The other rank will learn of the
            // death itself.
            return false;
        }
        if (number >= entered && closed) {
            String text = "rank " + engine.rank() + " closed the team while rank " + source + " needed it for "
                    + Collective.describe(signature, extent);
            breakFrom(new Breakage(number, engine.rank(), text));
            return false;
        }
        if (number < 0 || number >= entered) {
            return true;
        }
        if (entered - number <= REMEMBERED_CALLS) {
            int slot = (int) number & REMEMBERED_CALLS - 1;
            return compare(number, signatures[slot], extents[slot], source, signature, extent);
        }
        for (Call own : running.all()) {
            if (own.number == number) {
                return compare(number, own.signature, own.extent, source, signature, extent);
            }
        }
        return true;
    }

    private boolean compare(long number, long ownSignature, long ownExtent, int source, long signature, long extent) {
        if (ownSignature == signature && ownExtent == extent) {
            return true;
        }
        mismatch(
                number,
                "rank " + engine.rank() + " entered " + Collective.describe(ownSignature, ownExtent) + " where rank "
                        + source + " entered " + Collective.describe(signature, extent));
        return false;
    }

    /** Breaks the team, on every member, from the call with this number on. */
    void mismatch(long number, String difference) {
        breakFrom(new Breakage(
                number,
                MISMATCH,
                "collective call " + (number + 1) + " of the team differs: " + difference + members.whichTeam()));
    }

    /** Tells whether what a rank sent belongs to a running call, and breaks the team if it does not. */
    boolean belongs(Call call, int source, long number, long signature, long extent) {
        if (!agrees(source, number, signature, extent)) {
            return false;
        }
        if (number != call.number) {
            mismatch(
                    call.number,
                    "rank " + engine.rank() + " entered " + call.name() + ", which rank " + source
                            + " passed over on its way to " + Collective.describe(signature, 0));
        }
        return number == call.number;
    }

    /** Fails a call that this rank cannot finish, and breaks the team from it on. */
    void giveUp(Call call, Throwable cause) {
        exit(call);
        breakFor(call.number, call.name(), cause);
        call.abort(
                cause instanceof RuntimeException unchecked
                        ? unchecked
                        : new YonderException(call.name() + " was ended by " + cause, cause));
    }

    /** Breaks the team from its next call on, for a call that this rank leaves between two of its steps. */
    void abandon(String call, Throwable cause) {
        if (firstDeadMember() < 0) {
            breakFor(entered, call, cause);
        }
    }

    private void breakFor(long number, String call, Throwable cause) {
        // A rank that fails to leave stops, and the others see it die.
        if (engine.isRunning() && !includesLeavers) {
            String text = "rank " + engine.rank() + " gave up " + call + ": " + cause;
            int lostRank = cause instanceof PeerFailedException lost ? lost.rank() : GIVEN_UP;
            breakFrom(new Breakage(number, cause instanceof CollectiveMismatchException ? MISMATCH : lostRank, text));
        }
    }

    /** Notes that this rank makes no more calls, and runs the action once those that it has made are over. */
    void close(Runnable whenIdle) {
        closed = true;
        if (running.isEmpty()) {
            whenIdle.run();
        } else {
            running.all().getLast().whenOver(() -> close(whenIdle));
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Frees what the calls under way hold, once the engine has stopped. */
    void stop() {
        for (Call call : running.all()) {
            giveUp(call, stopped());
        }
    }

    private RuntimeException stopped() {
        try {
            engine.checkRunning();
            return new IllegalStateException("rank " + engine.rank() + " has left the job");
        } catch (RuntimeException reason) {
            return reason;
        }
    }

    void hearBroken(Frame frame) {
        breakFrom(new Breakage(frame.word(1), (int) frame.word(2), frame.text()));
    }

    private void breakFrom(Breakage news) {
        if (breakage != null && breakage.from <= news.from) {
            return;
        }
        breakage = news;
        for (int step = 1; step < members.size(); step *= 2) {
            tellBreakage(members.jobRank((members.rank() + step) % members.size()));
        }
        for (Call call : running.all()) {
            if (call.number >= news.from) {
                exit(call);
                call.abort(news.exception());
            }
        }
    }

    void tellBreakage(int rank) {
        if (breakage != null && engine.isRunning() && !engine.isFinishing()) {
            engine.peer(rank).post(BROKEN, breakage.text, members.context(), breakage.from, breakage.lostRank);
            // The caller is about to throw, and its process may end.
            engine.peer(rank).push();
        }
    }

    void lost(int rank, boolean died) {
        if (members.teamRank(rank) < 0) {
            return;
        }
        for (Call call : running.all()) {
            if (died) {
                exit(call);
                call.abort(lost(rank, call));
            } else {
                breakIfAwaitsLeaver(call);
            }
        }
    }

    /**
     * Rendezvous sends are ignored here and fail by themselves. Their receiver may have fetched the data and left while
     * its confirmation is still in flight.
     */
    private void breakIfAwaitsLeaver(Call call) {
        call.forEachAwaited(false, rank -> breakIfLost(call, rank));
    }

    /** Breaks the team if a rank that a call needs has left. */
    void breakIfLost(Call call, int rank) {
        if (!includesLeavers && !call.isOver() && engine.roster().isLost(rank)) {
            breakFrom(new Breakage(
                    call.number, rank, String.valueOf(lost(rank, call).getMessage())));
        }
    }

    private PeerFailedException lost(int rank, Call call) {
        return engine.roster().lost(rank, "rank " + engine.rank() + " needed it for " + call.name());
    }

    void inspect() {
        for (Call call : running.all()) {
            breakIfAwaitsLeaver(call);
            if (!call.isOver() && call.age++ % INSPECTIONS_PER_INQUIRY == 1) {
                call.forEachAwaited(true, rank -> inquire(rank, call));
            }
        }
    }

    private void inquire(int rank, Call call) {
        // A paused rank reads nothing, so inquiries must not accumulate in its queue.
        if (!engine.peer(rank).isBackedUp()) {
            engine.peer(rank).postStatus(INQUIRE, "", members.context(), call.number, call.signature, call.extent);
        }
    }

    private record Breakage(long from, int lostRank, String text) {
        YonderException exception() {
            return switch (lostRank) {
                case MISMATCH -> new CollectiveMismatchException(text);
                case GIVEN_UP -> new YonderException(text);
                default -> new PeerFailedException(lostRank, text);
            };
        }
    }
}
