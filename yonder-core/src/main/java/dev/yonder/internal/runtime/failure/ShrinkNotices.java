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
 * Ends a wait for a member that has entered the team's shrink, which in turn waits for the waiter. Messages and windows work
 * on the old team afterwards, so this ends the waits of threads, and leaves alone what no thread waits for. Guarded by the
 * engine lock.
 *
 * <p>A wait that lasts ASKs the member, with the team's context, its own number and the count of shrinks that its rank has
 * entered. The member keeps each rank's last question, and says ENTERED, with the context, the question's number, its own
 * count and the lost member to blame, once it is in a shrink beyond that count and has delivered all that it sent.
 */
public final class ShrinkNotices implements FrameTable.Handler, Runnable {
    private static final int ASK = FrameTable.RUNTIME + 42;
    private static final int ENTERED = ASK + 1;
    private static final long LASTING_NANOS = 50_000_000;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final Map<Integer, Shrinks> byContext = new HashMap<>();

    /** The number of each lasting wait's question. */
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

    /** The inspection. */
    @Override
    public void run() {
        List<ThreadWait> lasting = engine.sleepers().asleepFor(LASTING_NANOS);
        if (!asked.isEmpty()) {
            Map<ThreadWait, Long> earlier = Map.copyOf(asked);
            asked.clear();
            lasting.stream().filter(earlier::containsKey).forEach(stay -> asked.put(stay, earlier.get(stay)));
        }
        for (int i = 0; i < lasting.size(); i++) {
            askOnce(lasting.get(i));
        }
        if (isShrinking()) {
            byContext.values().forEach(Shrinks::answer);
        }
    }

    private void askOnce(ThreadWait stay) {
        Shrinks shrinks = byContext.get(stay.awaited().teamContext());
        if (shrinks == null || asked.containsKey(stay)) {
            return;
        }
        int rank = stay.awaited().awaitedRank();
        // The question must not pass the offer that the wait is for.
        if (rank >= 0 && rank != engine.rank() && engine.peer(rank).hasNothingQueued()) {
            asked.put(stay, ++lastQuestion);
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

    /** A rank that has meanwhile entered the shrink on another thread keeps its waits, which then ask anew. */
    private void endWaits(Shrinks shrinks, int rank, long question, boolean hopeless, int lost) {
        for (ThreadWait stay : engine.sleepers().asleepFor(0)) {
            if (asked.getOrDefault(stay, Long.MAX_VALUE) <= question
                    && stay.awaited().teamContext() == shrinks.team.context()
                    && stay.awaited().awaitedRank() == rank) {
                asked.remove(stay);
                if (hopeless) {
                    end(stay, failure(lost, rank, stay));
                }
            }
        }
    }

    private void end(ThreadWait stay, PeerFailedException failure) {
        if (stay.awaited() instanceof Completion<?> operation && operation.cancel()) {
            operation.fail(failure);
        } else {
            engine.sleepers().end(stay, failure);
        }
    }

    private PeerFailedException failure(int lost, int shrinker, ThreadWait stay) {
        return new PeerFailedException(
                lost,
                "rank " + shrinker + " entered shrink" + (lost == shrinker ? "" : " after the death of rank " + lost)
                        + " while rank " + engine.rank() + " waited for "
                        + stay.awaited().describe());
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
            // A receive that was posted before the shrink may be taking the very message that its sender waits on.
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
