package dev.yonder.internal.runtime;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.ThreadWait;
import dev.yonder.internal.runtime.failure.ShrinkNotices;
import java.util.HashMap;
import java.util.Map;

/**
 * Ends the wait for a member that will not help to make a sub-team, because it has closed the parent or entered its shrink. The
 * messages of {@link SubTeams} have a context of their own, so the parent's notices do not reach their receives. Guarded by the
 * engine lock.
 *
 * <p>A long wait sends ASK with the parent's context and the number of shrinks before its call. A member that is in no such call, and
 * has delivered all that it sent, answers REFUSED with the context and its own, higher number, or with -1 if it has closed the parent.
 */
final class SubTeamRefusals implements FrameTable.Handler, Runnable {
    private static final int ASK = FrameTable.RUNTIME + 44;
    private static final int REFUSED = ASK + 1;
    private static final long CLOSED = -1;

    private final Engine engine;
    private final KeyedTeams openTeams;
    private final ShrinkNotices shrinks;

    /** By the thread that makes the team. */
    private final Map<Thread, Making> makings = new HashMap<>();

    /** The parent's context, and how many of its shrinks this rank had entered as the call began. */
    private record Making(int parent, long shrinks) {}

    SubTeamRefusals(Engine engine, KeyedTeams openTeams, ShrinkNotices shrinks) {
        this.engine = engine;
        this.openTeams = openTeams;
        this.shrinks = shrinks;
        engine.frames().register(ASK, this);
        engine.frames().register(REFUSED, this);
        engine.onInspection(this);
    }

    /** Notes a thread's call, unless that has been done, and gives the number of the parent's shrinks that came before it. */
    long enter(Thread maker, int parent) {
        return makings.computeIfAbsent(maker, _ -> new Making(parent, shrinks.entered(parent))).shrinks;
    }

    void exit(Thread maker) {
        makings.remove(maker);
    }

    /** Runs with the engine's periodic checks. */
    @Override
    public void run() {
        if (makings.isEmpty()) {
            return;
        }
        for (ThreadWait wait : engine.sleepers().asleepFor(ShrinkNotices.LASTING_NANOS)) {
            Making making = makings.get(wait.thread());
            int member = awaitedMember(wait);
            // A paused rank reads nothing, so questions must not pile up in its queue.
            if (making != null && member >= 0 && !engine.peer(member).isBackedUp()) {
                engine.peer(member).postStatus(ASK, "", making.parent, making.shrinks);
            }
        }
    }

    private static int awaitedMember(ThreadWait wait) {
        return wait.awaited().teamContext() == SubTeams.CONTEXT ? wait.awaited().awaitedRank() : -1;
    }

    @Override
    public void handle(Frame frame) {
        int parent = (int) frame.word(0);
        if (frame.type() == ASK) {
            answer(frame.peer(), new Making(parent, frame.word(1)));
        } else {
            endWaits(parent, frame.source(), frame.word(1));
        }
    }

    private void answer(Peer asker, Making theirs) {
        if (makings.containsValue(theirs) || !asker.hasNothingQueued()) {
            return;
        }
        if (!openTeams.isOpen(theirs.parent)) {
            asker.postStatus(REFUSED, "", theirs.parent, CLOSED);
        } else if (shrinks.entered(theirs.parent) > theirs.shrinks) {
            asker.postStatus(REFUSED, "", theirs.parent, shrinks.entered(theirs.parent));
        }
    }

    private void endWaits(int parent, int member, long theirShrinks) {
        boolean closed = theirShrinks == CLOSED;
        for (ThreadWait wait : engine.sleepers().asleepFor(0)) {
            Making making = awaitedMember(wait) == member ? makings.get(wait.thread()) : null;
            if (making != null && making.parent == parent && (closed || theirShrinks > making.shrinks)) {
                String message = "rank " + member + (closed ? " closed the team" : " entered shrink") + " while rank "
                        + engine.rank() + " waited for " + wait.awaited().describe();
                shrinks.end(
                        wait,
                        closed
                                ? PeerFailedException.ofClosed(member, message)
                                : new PeerFailedException(member, message));
            }
        }
    }
}
