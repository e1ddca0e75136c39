package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SupervisionTest {
    private static final String IN_JOB = "join fence hang";

    @Test
    void aKilledRankIsNamedOnceAndEndsTheOthers() {
        try (Running job =
                ScriptedRank.job(IN_JOB, IN_JOB, "join fence mourn abort=9").start()) {
            List<ProcessHandle> ranks = hanging(job, 2);
            ranks.get(1).destroyForcibly();
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(137)).containsExactly("yonder: rank 1 was killed by signal 9 (SIGKILL)");
            assertThat(ranks).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    void anAbortGivesItsStatusAndReason() {
        assertThat(ScriptedRank.job(IN_JOB, "join fence abort=42").run().errorLines(42))
                .containsExactly("yonder: rank 1 ended the job: out of tea", "and of ☕");
    }

    @Test
    void exitingWithoutLeavingIsAFailure() {
        assertThat(ScriptedRank.job("join exit=0").run().errorLines(1))
                .containsExactly("yonder: rank 0 exited with status 0 without leaving the job");
    }

    @Test
    void aRankThatNeverJoinsFailsTheFence() {
        assertThat(ScriptedRank.job(IN_JOB, "exit=0").run().errorLines(1))
                .singleElement()
                .asString()
                .endsWith("PeerFailedException: rank 1 exited with status 0 before all ranks had joined the job");
    }

    @Test
    void keepGoingTellsTheSurvivorsAndLetsThemFinish() {
        Outcome outcome = ScriptedRank.job(List.of("--keep-going"), "join fence mourn leave", "join fence exit=3")
                .run();
        assertThat(outcome.out()).isEqualTo("0 heard that 1 exited with status 3\n");
        assertThat(outcome.errorLines(3))
                .containsExactly("yonder: rank 1 exited with status 3", "yonder: 1 of 2 ranks failed");
    }

    @Test
    void theTimeoutEndsTheJob() {
        assertThat(ScriptedRank.job(List.of("--timeout", "300ms"), "hang").run().errorLines(124))
                .containsExactly(
                        "yonder: no process is in a job: none has come to Job.run or Job.join, or all have left",
                        "yonder: timed out after 0.3 s");
    }

    @Test
    void endingTheLauncherEndsEveryRank() {
        try (Running job = ScriptedRank.job(IN_JOB, IN_JOB).start()) {
            List<ProcessHandle> ranks = hanging(job, 2);
            job.handle().destroy();
            assertThat(job.finish().errorLines(143)).containsExactly("yonder: interrupted; all ranks were ended");
            assertThat(ranks).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    void killingTheLauncherEndsRanksBeforeDuringAndAfterTheJob() throws Exception {
        try (Running job =
                ScriptedRank.job("hang", "join hang", "join leave hang").start()) {
            assertThat(hanging(job, 3)).allMatch(ProcessHandle::isAlive);
            List<ProcessHandle> all = job.handle().descendants().toList();
            job.handle().destroyForcibly();
            try {
                for (ProcessHandle process : all) {
                    // A process that nobody has reaped yet still counts as alive, but has no command.
                    while (process.info().command().isPresent()) {
                        Thread.sleep(10);
                    }
                }
            } finally {
                all.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Test
    void aChildThatKeepsTheOutputOpenDoesNotHoldTheLauncher() {
        try (Running job = ScriptedRank.job("orphan read").start()) {
            ProcessHandle orphan =
                    ProcessHandle.of(Long.parseLong(job.awaitLine("orphan "))).orElseThrow();
            assertThat(job.finish().successfulLines()).contains("0 read null");
            assertThat(orphan.destroyForcibly()).isTrue();
        }
    }

    @Test
    void aDebuggedRankWaitsWhileTheOthersRun() {
        List<String> options = List.of("--debug", "1", "--debug-port", "0", "--tag-output");
        try (Running job = ScriptedRank.job(options, "property=yonder.start.timeout", "say=ran")
                .start()) {
            assertThat(job.awaitLine("[1] ")).startsWith("Listening for transport dt_socket");
            assertThat(job.awaitLine("[0] ")).isEqualTo("24h");
            job.handle().destroy();
            assertThat(job.finish().out()).doesNotContain("[1] ran");
        }
    }

    private static List<ProcessHandle> hanging(Running job, int ranks) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> ProcessHandle.of(Long.parseLong(job.awaitLine("pid" + rank + " ")))
                        .orElseThrow())
                .toList();
    }
}
