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
 * <p>A long wait sends ASK with the parent's context. A member that is making no team from that parent, and has delivered all that
 * it sent, answers REFUSED with the context and its number of shrinks, or with -1 if it has closed the parent.
 */
final class SubTeamRefusals implements FrameTable.Handler, Runnable {
    private static final int ASK = FrameTable.RUNTIME + 44;
    private static final int REFUSED = ASK + 1;
    private static final long CLOSED = -1;
    private static final long LASTING_NANOS = 50_000_000;

    private final Engine engine;
    private final KeyedTeams openTeams;
    private final ShrinkNotices shrinks;

    /** The parent's context, for each thread that makes a team. */
    private final Map<Thread, Integer> parents = new HashMap<>();

    SubTeamRefusals(Engine engine, KeyedTeams openTeams, ShrinkNotices shrinks) {
        this.engine = engine;
        this.openTeams = openTeams;
        this.shrinks = shrinks;
        engine.frames().register(ASK, this);
        engine.frames().register(REFUSED, this);
        engine.onInspection(this);
    }

    void enter(Thread maker, int parentContext) {
        parents.put(maker, parentContext);
    }

    void exit(Thread maker) {
        parents.remove(maker);
    }

    /** Runs with the engine's periodic checks. */
    @Override
    public void run() {
        if (parents.isEmpty()) {
            return;
        }
        for (ThreadWait wait : engine.sleepers().asleepFor(LASTING_NANOS)) {
            Integer parent = parents.get(wait.thread());
            int member = awaitedMember(wait);
            // A paused rank reads nothing, so questions must not pile up in its queue.
            if (parent != null && member >= 0 && !engine.peer(member).isBackedUp()) {
                engine.peer(member).postStatus(ASK, "", parent);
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
            answer(frame.peer(), parent);
        } else if (frame.word(1) == CLOSED) {
            endWaits(parent, frame.source(), true);
        } else if (frame.word(1) > shrinks.entered(parent)) {
            endWaits(parent, frame.source(), false);
        }
    }

    private void answer(Peer asker, int parent) {
        if (parents.containsValue(parent) || !asker.hasNothingQueued()) {
            return;
        }
        if (!openTeams.isOpen(parent)) {
            asker.postStatus(REFUSED, "", parent, CLOSED);
        } else if (shrinks.isInside(parent)) {
            asker.postStatus(REFUSED, "", parent, shrinks.entered(parent));
        }
    }

    private void endWaits(int parent, int member, boolean closed) {
        for (ThreadWait wait : engine.sleepers().asleepFor(0)) {
            if (awaitedMember(wait) == member && Integer.valueOf(parent).equals(parents.get(wait.thread()))) {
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
