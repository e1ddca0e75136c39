package dev.yonder.internal.runtime.deadlock;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.observe.status.WaitGraph;
import dev.yonder.internal.runtime.deadlock.WaitReport.Phase;
import dev.yonder.internal.settings.Setting;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to prove that a rank is in a deadlock. It ends as soon as any rank moves. Guarded by the engine lock.
 *
 * <p>It first collects a report from every rank that could end a wait of this one, and from those that could end theirs. Then
 * each of them drains its links, so that nothing is under way. After a pause each confirms that it has sent nothing since its
 * report, and that none of its threads has run. So there was a moment at which all waited and nothing could wake them.
 *
 * <p>The ranks that are waited for are asked first, so a search in a healthy job soon meets the one that works. Only the lowest
 * rank of a deadlock sees its search through.
 *
 * <p>A <em>lenient</em> search goes on although some thread could still act. It then ends no wait, and only has the cycle logged.
 */
final class DeadlockSearch {
    /**
     * Only the job's lowest live rank queries more ranks than this. Otherwise a long wait would connect every rank with
     * every other.
     */
    private static final int MOST_FOLLOWED = 16;

    private static final int ASKED_AT_ONCE = 64;
    private static final int MOST_DESCRIBED = 8;

    private enum Step {
        COLLECTING,
        DRAINING,
        PAUSING,
        CONFIRMING,
        OVER
    }

    private final Engine engine;
    private final long number;
    private final long pauseNanos;
    private final SortedMap<Integer, WaitReport> reports = new TreeMap<>();
    private final Map<Integer, Long> threadsMarks = new HashMap<>();
    private final BitSet named = new BitSet();
    private final BitSet unanswered = new BitSet();
    private final @Nullable Consumer<String> onSuspicion;

    /** The first thread found that could still act, or empty. */
    private String activeThread = "";

    private Step step = Step.COLLECTING;
    private boolean needsAll;
    private long drainedNanos;

    /**
     * The search is lenient if {@code onSuspicion} is given, which then gets the text of a deadlock that cannot be
     * proven.
     */
    DeadlockSearch(Engine engine, long number, long pauseNanos, @Nullable Consumer<String> onSuspicion) {
        this.onSuspicion = onSuspicion;
        this.engine = engine;
        this.number = number;
        this.pauseNanos = pauseNanos;
    }

    DeadlockSearch begin() {
        ask(engine.rank(), DeadlockDetector.ASK, number);
        return this;
    }

    boolean isOver() {
        return step == Step.OVER;
    }

    void giveUp() {
        step = Step.OVER;
    }

    void reported(int rank, WaitReport report) {
        if (step == Step.COLLECTING && unanswered.get(rank)) {
            unanswered.clear(rank);
            reports.put(rank, report);
            needsAll |= report.needsAll();
            report.edges().forEach(edge -> named.set(Frame.low(edge)));
            if (unanswered.isEmpty()) {
                widen();
            }
        }
    }

    private void widen() {
        int[] next = unasked(named.stream());
        if (next.length == 0 && ranksIn(Phase.LEAVING).size() == reports.size()) {
            // Ranks that are all leaving do not wait for each other's calls, and the other ranks may have closed their
            // connections.
            giveUp();
            return;
        }
        if (next.length == 0 && needsAll) {
            next = unasked(IntStream.range(0, engine.size()));
        }
        boolean isLowest = IntStream.range(0, engine.rank()).allMatch(engine.roster()::isDead);
        if (!isLowest && (needsAll || named.nextSetBit(0) < engine.rank() || named.cardinality() > MOST_FOLLOWED)) {
            giveUp();
        } else if (next.length > 0) {
            IntStream.of(next).forEach(rank -> ask(rank, DeadlockDetector.ASK, number));
        } else {
            step = Step.DRAINING;
            reports.forEach((rank, report) ->
                    ask(rank, DeadlockDetector.DRAIN, number, report.stretch(), onSuspicion == null ? 0 : 1));
        }
    }

    private int[] unasked(IntStream ranks) {
        return ranks.filter(
                        rank -> !reports.containsKey(rank) && !engine.roster().isDead(rank))
                .limit(ASKED_AT_ONCE)
                .toArray();
    }

    void still(int rank, ThreadScan.Scan scan) {
        if (step == Step.COLLECTING || !unanswered.get(rank)) {
            return;
        }
        unanswered.clear(rank);
        threadsMarks.put(rank, scan.mark());
        if (activeThread.isEmpty() && !scan.activeThread().isEmpty()) {
            activeThread = scan.activeThread() + " in the process of rank " + rank;
        }
        if (unanswered.isEmpty() && step == Step.DRAINING) {
            step = Step.PAUSING;
            drainedNanos = System.nanoTime();
        } else if (unanswered.isEmpty()) {
            step = Step.OVER;
            if (activeThread.isEmpty()) {
                announce();
            } else if (onSuspicion != null) {
                onSuspicion.accept(describe(
                        "possible deadlock",
                        "and only other threads could end that, such as " + activeThread + "; see "
                                + Setting.BYSTANDERS.key()));
            }
        }
    }

    void inspect(long nowNanos) {
        if (unanswered.stream().anyMatch(engine.roster()::isDead)) {
            giveUp();
        } else if (step == Step.PAUSING && nowNanos - drainedNanos >= pauseNanos) {
            step = Step.CONFIRMING;
            reports.forEach((rank, report) ->
                    ask(rank, DeadlockDetector.CONFIRM, number, report.stretch(), threadsMarks.getOrDefault(rank, 0L)));
        }
    }

    private void ask(int rank, int type, long... words) {
        // A paused rank reads nothing, and queries must not pile up in its queue.
        if (engine.peer(rank).isBackedUp()) {
            giveUp();
        } else {
            unanswered.set(rank);
            engine.peer(rank).postStatus(type, "", words);
        }
    }

    /**
     * Sends the verdict. Ranks that are shrinking or leaving only wait for the others to do the same, so working ranks
     * get the exception if there are any.
     */
    private void announce() {
        Phase ended = ranksIn(Phase.WORKING).isEmpty() ? Phase.SHRINKING : Phase.WORKING;
        List<Integer> shrinking = ranksIn(Phase.SHRINKING);
        int lostRank = -1;
        if (ended == Phase.WORKING && !shrinking.isEmpty()) {
            int[] dead = engine.roster().dead();
            lostRank = dead.length > 0 ? dead[dead.length - 1] : shrinking.getFirst();
        }
        String text = describe(
                lostRank < 0 ? "deadlock" : "rank " + shrinking.getFirst() + " has entered shrink",
                "and no thread is left that could act");
        for (Map.Entry<Integer, WaitReport> entry : reports.entrySet()) {
            if (entry.getValue().phase() == ended) {
                engine.peer(entry.getKey())
                        .postStatus(
                                DeadlockDetector.VERDICT,
                                text,
                                lostRank,
                                entry.getValue().stretch());
            }
        }
    }

    private List<Integer> ranksIn(Phase phase) {
        return reports.entrySet().stream()
                .filter(entry -> entry.getValue().phase() == phase)
                .map(Map.Entry::getKey)
                .toList();
    }

    private String describe(String heading, String outlook) {
        WaitGraph graph = new WaitGraph();
        reports.values()
                .forEach(report -> report.edges().forEach(edge -> graph.add(Frame.high(edge), Frame.low(edge))));
        List<Integer> cycle = graph.firstCycle();
        List<String> lines = new ArrayList<>();
        lines.add(heading + ": " + (cycle.isEmpty() ? "every rank waits" : WaitGraph.describe(cycle)) + ", " + outlook);
        IntStream.concat(
                        cycle.stream().mapToInt(Integer::intValue),
                        reports.keySet().stream().mapToInt(Integer::intValue))
                .distinct()
                .limit(MOST_DESCRIBED)
                .forEach(rank -> {
                    WaitReport report = reports.get(rank);
                    if (report != null) {
                        lines.add("    rank " + rank + " waits for " + report.text());
                    }
                });
        if (reports.size() > MOST_DESCRIBED) {
            lines.add("    " + (reports.size() - MOST_DESCRIBED) + " more ranks wait");
        }
        return String.join("\n", lines);
    }
}
