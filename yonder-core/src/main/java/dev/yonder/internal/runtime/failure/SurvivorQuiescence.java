package dev.yonder.internal.runtime.failure;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.protocol.team.MessageCounts;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Quiescence among leaving ranks once a death has broken their collectives. It outlasts further deaths, and the ranks
 * need not agree on who is alive.
 *
 * <p>In each round every rank sends every other a REPORT: its balance with that rank, and whether it is calm. A rank is calm
 * if its balances cancelled those of the round before, and it has neither sent, handled nor heard of a death since. When
 * all are calm, nothing was under way between the two rounds. A second such round rules out a last message from a rank that
 * only some knew to be dead. Quiet lasts, so a rank that knows of it sends QUIET to all and awaits no one.
 *
 * <p>Both frames lead with a dead rank, which frees a receiver that is still in the collective. QUIET goes on to say whether the
 * collective had succeeded on any rank, which shows that the death came after every rank had begun to leave.
 */
public final class SurvivorQuiescence {
    private static final int REPORT = FrameTable.RUNTIME + 10;
    private static final int QUIET = FrameTable.RUNTIME + 11;
    private static final int CALM_ROUNDS = 2;

    private final Engine engine;
    private final MessageCounts messageCounts;

    // Guarded by the engine lock.
    private final Map<Long, Map<Integer, Report>> rounds = new HashMap<>();
    private boolean quiet;
    private boolean allCame;

    private record Report(long balance, boolean calm) {}

    /** What a rank has done and knows. It changes with every message and every death. */
    private record Activity(int deaths, long messages) {}

    public SurvivorQuiescence(Engine engine, MessageCounts messageCounts) {
        this.engine = engine;
        this.messageCounts = messageCounts;
        engine.frames().register(REPORT, frame -> {
            noteDeath(frame);
            reports(frame.word(1)).put(frame.source(), new Report(frame.word(2), frame.word(3) != 0));
        });
        engine.frames().register(QUIET, frame -> {
            noteDeath(frame);
            quiet = true;
            allCame |= frame.word(1) != 0;
        });
    }

    /**
     * Waits until every live rank is leaving and no message is under way between them.
     *
     * @param catchUp waits until what has arrived is handled
     * @return whether the dead ranks had all begun to leave too
     */
    public boolean await(int dead, Runnable catchUp) {
        Round last = null;
        for (int calmRounds = 0; calmRounds < CALM_ROUNDS && !engine.locked(() -> quiet); ) {
            int deaths = engine.roster().dead().length;
            catchUp.run();
            Round round = new Round(last == null ? 0 : last.number + 1);
            Activity settled = last != null && last.isBalanced() ? last.activity : null;
            engine.run(() -> round.begin(dead, deaths, settled));
            engine.waiting().await(round);
            calmRounds = engine.locked(round::end) ? calmRounds + 1 : 0;
            last = round;
        }
        boolean whole = engine.locked(() -> allCame);
        announce(dead, whole);
        return whole;
    }

    /** Tells the survivors that the job is quiet. */
    public void announce(int dead, boolean whole) {
        engine.run(() -> survivors().forEach(rank -> engine.peer(rank).post(QUIET, dead, whole ? 1 : 0)));
    }

    private void noteDeath(Frame frame) {
        if (frame.word(0) < 0 || frame.word(0) >= engine.size()) {
            throw frame.malformed("reports the death of rank " + frame.word(0));
        }
        engine.roster().reportDeath((int) frame.word(0), "died");
    }

    private Map<Integer, Report> reports(long round) {
        return rounds.computeIfAbsent(round, _ -> new HashMap<>());
    }

    /**
     * Whether no report can come from a rank. One that was cut off from the job closes its streams without telling the
     * ranks that it never talked to.
     */
    private boolean isSilent(int rank) {
        return engine.roster().isDead(rank) || engine.peer(rank).link().hasEnded();
    }

    /** The live ranks, including this one, since it may send messages to itself. */
    private IntStream survivors() {
        return IntStream.range(0, engine.size()).filter(rank -> !engine.roster().isDead(rank));
    }

    /** Guarded by the engine lock while it lasts. */
    private final class Round implements Wait {
        private final long number;
        private final long[] balances = new long[engine.size()];
        private Activity activity = new Activity(0, 0);
        private int awaited;
        private boolean balanced;

        Round(long number) {
            this.number = number;
        }

        void begin(int dead, int deaths, @Nullable Activity settled) {
            activity = new Activity(
                    deaths, survivors().mapToLong(messageCounts::total).sum());
            long calm = activity.equals(settled) ? 1 : 0;
            survivors().forEach(rank -> {
                balances[rank] = messageCounts.balance(rank);
                engine.peer(rank).post(REPORT, dead, number, balances[rank], calm);
            });
        }

        /** Tells whether all were calm. */
        boolean end() {
            Map<Integer, Report> reports = reports(number);
            rounds.remove(number);
            balanced = engine.roster().dead().length == activity.deaths()
                    && reports.entrySet().stream()
                            .allMatch(entry -> entry.getValue().balance() == -balances[entry.getKey()]);
            return balanced && reports.values().stream().allMatch(Report::calm);
        }

        boolean isBalanced() {
            return balanced;
        }

        @Override
        public boolean isOver() {
            return engine.locked(() -> quiet || awaitedRank() == NOBODY);
        }

        @Override
        public int awaitedRank() {
            while (awaited < engine.size() && (reports(number).containsKey(awaited) || isSilent(awaited))) {
                awaited++;
            }
            return awaited < engine.size() ? awaited : NOBODY;
        }

        @Override
        public String describe() {
            return "rank " + awaitedRank() + " to leave the job";
        }
    }
}
