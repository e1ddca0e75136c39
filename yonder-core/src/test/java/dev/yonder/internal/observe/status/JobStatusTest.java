package dev.yonder.internal.observe.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.observe.status.RankStatus.Conflict;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JobStatusTest {
    private static RankStatus waiting(
            int rank, ThreadActivity.Kind kind, int awaited, long nanos, Conflict... conflicts) {
        ThreadActivity activity = new ThreadActivity("main", kind, "it", awaited, nanos, new CallSite("", ""));
        return new RankStatus(rank, List.of(activity), 0, List.of(conflicts), List.of());
    }

    private static List<String> findings(long nanos, int... awaited) {
        JobStatus status = new JobStatus(awaited.length);
        for (int rank = 0; rank < awaited.length; rank++) {
            status.add(waiting(rank, ThreadActivity.Kind.WAITS, awaited[rank], nanos));
        }
        return status.lines().stream().filter(line -> line.contains(": ")).toList();
    }

    @Test
    void eachCycleIsNamedOnceWithoutTheRanksThatOnlyLeadToIt() {
        assertThat(findings(JobStatus.SETTLED_NANOS, 1, 2, 1, 4, 3, 6, 7, -1))
                .containsExactly(
                        "cycle: rank 1 waits for rank 2, which waits for rank 1",
                        "cycle: rank 3 waits for rank 4, which waits for rank 3",
                        "held up: ranks 5, 6 by rank 7");
    }

    @Test
    void theShortWaitsOfAPingPongAreNoCycle() {
        assertThat(findings(JobStatus.SETTLED_NANOS - 1, 1, 0)).isEmpty();
    }

    @Test
    void aLockThatAnotherThreadOfTheRankHoldsIsNoCycle() {
        JobStatus status = new JobStatus(1);
        status.add(waiting(0, ThreadActivity.Kind.WAITS_FOR_LOCK, 0, 1_000_000_000, new Conflict(0, 0)));
        assertThat(status.lines()).containsExactly("rank 0 has waited 1.0 s for it", "    held by rank 0");
    }

    @Test
    void aLockWhoseKeeperIsStoppedIsHeldUpByThatKeeper() {
        JobStatus status = new JobStatus(300);
        status.add(waiting(0, ThreadActivity.Kind.WAITS_FOR_LOCK, 200, 1_000_000_000));
        status.markAbsent(200, "is stopped");
        assertThat(status.lines())
                .containsExactly(
                        "rank 0 has waited 1.0 s for it",
                        "    on rank 200",
                        "rank 200 is stopped",
                        "not found: ranks 1-199, 201-299 (not joined yet, ended, or on another host)",
                        "held up: rank 0 by rank 200");
    }

    @Test
    void theUsersLineIsTheFirstFrameOutsideYonderAndTheJdk() {
        StackTraceElement[] stack = {
            new StackTraceElement("jdk.internal.misc.Unsafe", "park", null, -2),
            new StackTraceElement("dev.yonder.internal.channel.Waiting", "park", "Waiting.java", 1),
            new StackTraceElement("dev.yonder.Team", "receive", "Team.java", 2),
            new StackTraceElement("mpi.Comm", "recv", "Comm.java", 3),
            new StackTraceElement("app", "shop", "1.0", "mpi.shop.Main", "main", "Main.java", 4)
        };
        assertThat(CallSite.of(stack)).isEqualTo(new CallSite("Comm.recv", "mpi.shop.Main.main(Main.java:4)"));
    }

    @Test
    void aThreadThatHasJustBegunAWaitIsNotBlockedElsewhere() {
        StackTraceElement park = new StackTraceElement("jdk.internal.misc.Unsafe", "park", null, -2);
        StackTraceElement wait = new StackTraceElement(Waiting.class.getName(), "park", null, 1);
        assertThat(ThreadActivity.kindOf(false, new StackTraceElement[] {park, wait}))
                .isEqualTo(ThreadActivity.Kind.RUNS);
        assertThat(ThreadActivity.kindOf(false, new StackTraceElement[] {park}))
                .isEqualTo(ThreadActivity.Kind.BLOCKED_ELSEWHERE);
    }

    @Test
    void timesHaveAUnitThatFits() {
        assertThat(LongStream.of(5, 5_000, 5_500_000, 125_000_000, 7_500_000_000L)
                        .mapToObj(micros -> Formatting.time(micros * 1_000)))
                .containsExactly("5 us", "5 ms", "5.5 s", "2 min 5 s", "2 h 5 min");
    }
}
