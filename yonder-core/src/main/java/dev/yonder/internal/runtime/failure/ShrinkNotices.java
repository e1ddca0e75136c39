package dev.yonder.internal.runtime.failure;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.ThreadWait;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Breaks the deadlock in which one member waits for a message from another that has entered the team's shrink, and so
 * waits for the first. Messages and windows still work on the old team afterwards, so only blocked threads are failed,
 * and operations that no thread waits for are left alone. Guarded by the engine lock.
 *
 * <p>A long wait sends ASK to the awaited member, with the team's context, a question number, and the number of shrinks
 * that the asking rank has entered. The member keeps each rank's last question. Once it is in a later shrink and has
 * delivered all that it sent, it answers ENTERED with the context, the question number, its own count of shrinks and
 * the lost member to blame.
 */
public final class ShrinkNotices implements FrameTable.Handler, Runnable {
    private static final int ASK = FrameTable.RUNTIME + 42;
    private static final int ENTERED = ASK + 1;

    /** A wait that has slept for this long asks the awaited rank. */
    public static final long LASTING_NANOS = 50_000_000;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final Map<Integer, Shrinks> byContext = new HashMap<>();

    /** The question number of each long wait that has sent an ASK. */
    private final Map<ThreadWait, Long> asked = new HashMap<>();

    private long lastQuestion;
    private int shrinkingThreads;

    public ShrinkNotices(Engine engine, Rendezvous rendezvous) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        engine.frames().register(ASK, this);
        engine.frames().register(ENTERED, this);
        engine.onInspection(this);
    }

    public void open(Members team) {
        byContext.put(team.context(), new Shrinks(team));
    }

    public void forget(Members team) {
        byContext.remove(team.context());
    }

    public boolean isShrinking() {
        return shrinkingThreads > 0;
    }

    /** The number of shrinks that this rank has entered on the team with this context. */
    public long entered(int context) {
        Shrinks shrinks = byContext.get(context);
        return shrinks == null ? 0 : shrinks.entered();
    }

    public void enter(Members team) {
        shrinkingThreads++;
        Shrinks shrinks = byContext.get(team.context());
        if (shrinks != null) {
            shrinks.inside++;
            shrinks.answer();
        }
    }

    public void exit(Members team, boolean completed) {
        shrinkingThreads--;
        Shrinks shrinks = byContext.get(team.context());
        if (shrinks != null) {
            shrinks.inside--;
            shrinks.completed += completed ? 1 : 0;
        }
    }

    /**
     * Runs with the engine's periodic checks. It asks for waits that have become long, and answers the questions that
     * are due.
     */
    @Override
    public void run() {
        List<ThreadWait> lasting = engine.sleepers().asleepFor(LASTING_NANOS);
        if (!asked.isEmpty()) {
            Map<ThreadWait, Long> earlier = Map.copyOf(asked);
            asked.clear();
            lasting.stream()
                    .filter(earlier::containsKey)
                    .forEach(threadWait -> asked.put(threadWait, earlier.get(threadWait)));
        }
        for (int i = 0; i < lasting.size(); i++) {
            askOnce(lasting.get(i));
        }
        if (isShrinking()) {
            byContext.values().forEach(Shrinks::answer);
        }
    }

    private void askOnce(ThreadWait threadWait) {
        Shrinks shrinks = byContext.get(threadWait.awaited().teamContext());
        if (shrinks == null || asked.containsKey(threadWait)) {
            return;
        }
        int rank = threadWait.awaited().awaitedRank();
        // The question must not overtake a queued rendezvous offer whose completion this wait is for.
        if (rank >= 0 && rank != engine.rank() && engine.peer(rank).hasNothingQueued()) {
            asked.put(threadWait, ++lastQuestion);
            engine.peer(rank).postStatus(ASK, "", shrinks.team.context(), lastQuestion, shrinks.entered());
        }
    }

    @Override
    public void handle(Frame frame) {
        Shrinks shrinks = byContext.get((int) frame.word(0));
        if (shrinks == null || engine.isFinishing()) {
            return;
        }
        if (frame.type() == ASK) {
            shrinks.questions.put(frame.peer(), new Question(frame.word(1), frame.word(2)));
            shrinks.answer();
        } else {
            endWaits(shrinks, frame.source(), frame.word(1), frame.word(2) > shrinks.entered(), (int) frame.word(3));
        }
    }

    /**
     * Fails the waits that asked. If this rank has meanwhile entered the shrink on another thread, they are kept and
     * ask again.
     */
    private void endWaits(Shrinks shrinks, int rank, long question, boolean hopeless, int lost) {
        for (ThreadWait threadWait : engine.sleepers().asleepFor(0)) {
            if (asked.getOrDefault(threadWait, Long.MAX_VALUE) <= question
                    && threadWait.awaited().teamContext() == shrinks.team.context()
                    && threadWait.awaited().awaitedRank() == rank) {
                asked.remove(threadWait);
                if (hopeless) {
                    end(threadWait, failure(lost, rank, threadWait));
                }
            }
        }
    }

    /** Makes a thread's wait throw, and withdraws its operation if that is still possible. */
    public void end(ThreadWait threadWait, PeerFailedException failure) {
        if (threadWait.awaited() instanceof Completion<?> operation && operation.cancel()) {
            operation.fail(failure);
        } else {
            engine.sleepers().end(threadWait, failure);
        }
    }

    private PeerFailedException failure(int lost, int shrinker, ThreadWait threadWait) {
        return new PeerFailedException(
                lost,
                "rank " + shrinker + " entered shrink" + (lost == shrinker ? "" : " after the death of rank " + lost)
                        + " while rank " + engine.rank() + " waited for "
                        + threadWait.awaited().describe());
    }

    private record Question(long number, long entered) {}

    /** This rank's shrinks of one team. */
    private final class Shrinks {
        final Members team;
        final Map<Peer, Question> questions = new HashMap<>();
        int completed;
        int inside;

        Shrinks(Members team) {
            this.team = team;
        }

        long entered() {
            return inside > 0 ? completed + 1L : completed;
        }

        /** A dead member, or this rank if it knows of none. */
        private int lost() {
            int dead = team.firstDead(engine.roster().membership());
            return dead >= 0 ? dead : engine.rank();
        }

        void answer() {
            // The answer waits while a large message is being pulled, since that may be the very message whose sender
            // is waiting.
            if (inside == 0 || rendezvous.isPulling()) {
                return;
            }
            questions.entrySet().removeIf(entry -> {
                boolean due =
                        entry.getValue().entered < entered() && entry.getKey().hasNothingQueued();
                if (due) {
                    entry.getKey().postStatus(ENTERED, "", team.context(), entry.getValue().number, entered(), lost());
                }
                return due;
            });
        }
    }
}
