package dev.yonder.internal.observe.status;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The answers of a job's ranks, put into words. */
public final class JobStatus {
    /**
     * Shorter waits stay out of the wait graph. Ranks answer up to a tenth of a second apart, so such waits may never
     * have overlapped.
     */
    public static final long SETTLED_NANOS = 200_000_000;

    /** How long a rank may take to answer. */
    public static final Duration PATIENCE = Duration.ofSeconds(3);

    /** What is shown for a rank that has not answered in time. */
    public static final String SILENT = "has not answered in 3 s: its JVM is paused or starved";

    private final int size;
    private final Map<Integer, RankStatus> views = new TreeMap<>();
    private final Map<Integer, String> absences = new HashMap<>();
    private final Map<Integer, String> places = new HashMap<>();

    public JobStatus(int size) {
        this.size = size;
    }

    public void add(RankStatus view) {
        views.put(view.rank(), view);
    }

    public void add(RemoteRankStatus answer) {
        add(answer.view());
        places.put(answer.view().rank(), answer.place());
    }

    /** Records why a rank gave no status, in words that follow "rank 3". */
    public void markAbsent(int rank, String reason) {
        absences.put(rank, reason);
    }

    void locate(int firstRank, int ranks, long process) {
        if (ranks == 1) {
            places.put(firstRank, "process " + process);
        }
    }

    /** The ranks in order, then those that are missing, and last what follows from the waits. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        BitSet dead = new BitSet();
        views.values().forEach(view -> view.dead().forEach(dead::set));
        BitSet missing = new BitSet();
        for (int rank = 0; rank < size; rank++) {
            RankStatus view = views.get(rank);
            if (dead.get(rank) && view == null) {
                lines.add(name(rank) + " has died");
            } else if (view != null) {
                describe(view, lines);
            } else if (absences.containsKey(rank)) {
                lines.add(name(rank) + " " + absences.get(rank));
            } else {
                missing.set(rank);
            }
        }
        if (!missing.isEmpty()) {
            lines.add("not found: " + Formatting.ranks(missing) + " (not joined yet, ended, or on another host)");
        }
        lines.addAll(graph().findings());
        return lines.stream().map(Formatting::printable).toList();
    }

    private String name(int rank) {
        return "rank " + rank + (places.containsKey(rank) ? " (" + places.get(rank) + ")" : "");
    }

    private void describe(RankStatus view, List<String> lines) {
        String name = name(view.rank());
        if (view.threads().isEmpty()) {
            lines.add(name + " has no thread that waits");
        }
        for (ThreadActivity activity : view.threads()) {
            String thread = activity.thread().isEmpty() ? "a thread" : "thread '" + activity.thread() + "'";
            lines.add(name + (view.threads().size() > 1 ? ", " + thread + ", " : " ") + doing(activity));
            String details = details(view.rank(), activity);
            if (!details.isEmpty()) {
                lines.add("    " + details);
            }
        }
        if (view.unlistedThreads() > 0) {
            lines.add(name + " has " + view.unlistedThreads() + " more threads that wait");
        }
    }

    private static String doing(ThreadActivity activity) {
        return switch (activity.kind()) {
            case RUNS -> "is running";
            case BLOCKED_ELSEWHERE -> "is blocked, but not in a wait of Yonder's";
            case WAITS, IS_SERVED, WAITS_FOR_LOCK ->
                "has waited " + Formatting.time(activity.nanos()) + " for " + activity.awaited();
        };
    }

    private String details(int rank, ThreadActivity activity) {
        StringJoiner details = new StringJoiner(", ");
        BitSet awaited = awaited(rank, activity);
        if (!awaited.isEmpty()) {
            details.add((knowsHolders(activity) ? "held by " : "on ") + Formatting.ranks(awaited));
        }
        CallSite site = activity.site();
        if (!site.line().isEmpty()) {
            details.add((site.call().isEmpty() ? "" : "in " + site.call() + " ") + "at " + site.line());
        }
        return details.toString();
    }

    /** Only the target rank of a lock knows who holds it, so this needs that rank's answer. */
    private boolean knowsHolders(ThreadActivity activity) {
        return activity.kind() == ThreadActivity.Kind.WAITS_FOR_LOCK && views.containsKey(activity.awaitedRank());
    }

    /** The ranks that must act. */
    private BitSet awaited(int rank, ThreadActivity activity) {
        BitSet ranks = new BitSet();
        RankStatus keeper = views.get(activity.awaitedRank());
        if (keeper != null && knowsHolders(activity)) {
            keeper.conflicts().stream()
                    .filter(conflict -> conflict.waiter() == rank)
                    .forEach(conflict -> ranks.set(conflict.holder()));
        } else if (activity.awaitedRank() >= 0) {
            ranks.set(activity.awaitedRank());
        }
        return ranks;
    }

    /**
     * Whether a rank has a thread that waits. Such a rank still serves its peers, so a wait to be served by it adds no
     * edge to the graph.
     */
    private boolean waits(int rank) {
        RankStatus view = views.get(rank);
        return view != null && view.threads().stream().anyMatch(ThreadActivity::waits);
    }

    private WaitGraph graph() {
        WaitGraph graph = new WaitGraph();
        views.forEach((rank, view) -> view.threads().stream()
                .filter(activity -> activity.waits() && activity.nanos() >= SETTLED_NANOS)
                .forEach(activity -> awaited(rank, activity).stream()
                        // A rank that waits for its own lock is waiting for another of its threads, which is no cycle.
                        .filter(awaited -> awaited != rank || activity.kind() != ThreadActivity.Kind.WAITS_FOR_LOCK)
                        .filter(awaited -> activity.kind() != ThreadActivity.Kind.IS_SERVED || !waits(awaited))
                        .forEach(awaited -> graph.add(rank, awaited))));
        return graph;
    }
}
