package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import dev.yonder.internal.launch.SignalHandling;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals to the launcher, and what can keep a job from ending. */
class EndingTest {
    @Test
    void sigusr1ReachesEveryRank() {
        try (Running job = start("warned")) {
            signal(job, "USR1");
            assertThat(job.finish().successfulLines()).contains("rank 0 was warned", "rank 1 was warned");
        }
    }

    /** Rank 1 ends at once, while rank 0 waits for it, and saves for longer than an aborting rank would live. */
    @Test
    void aSlowHookSavesAfterSigtermThoughItsPeerHasEnded() {
        try (Running job = start("slowHook")) {
            signal(job, "TERM");
            Outcome outcome = job.finish();
            assertThat(outcome.out()).contains("saved");
            assertThat(outcome.errorLines(143)).noneMatch(line -> line.contains("Exception"));
        }
    }

    @Test
    @Tag("soak")
    void aHookThatNeverEndsIsKilledAfterTheGrace() {
        try (Running job = start("endlessHook", "-J-Dyonder.shutdown.grace=1500ms")) {
            signal(job, "TERM");
            assertThat(job.finish().errorLines(143))
                    .contains("yonder: killed rank 0, which had not ended 1.5 s after SIGTERM (yonder.shutdown.grace)");
        }
    }

    @Test
    void ctrlCCutsTheGraceShort() {
        try (Running job = start("endlessHook", "-J-Dyonder.shutdown.grace=1h")) {
            signal(job, "TERM");
            job.awaitLine("saving");
            signal(job, "INT");
            assertThat(job.finish().status()).isEqualTo(143);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"poolAfterRun", "poolAfterJoin"})
    void aForgottenPoolIsNamed(String scene) {
        try (Running job = start(scene)) {
            job.awaitError(Pattern.compile("rank 1 has left the job .* these threads do: pool-[0-9]+-thread-1\\."));
            job.handle().destroy();
            assertThat(job.finish().err()).doesNotContain("rank 0 has left");
        }
    }

    @Test
    void theTimeoutNamesARankThatHasLeftAndRunsOn() {
        assertThat(ScriptedRank.job(List.of("--timeout", "5s"), "join leave hang")
                        .run()
                        .errorLines(124))
                .containsExactly(
                        "yonder: rank 0 has left the job, but its process has not ended",
                        "yonder: timed out after 5 s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"while echo tick; do sleep 0.1; done", "yes"})
    void aChildThatKeepsWritingDoesNotHoldTheLauncher(String child) {
        Outcome outcome = Command.shell("set -o pipefail; ./yonder run -n 1 -cp \"$0\" \"$@\" | grep -c done")
                .with(Command.TEST_CLASSES, Program.class.getName(), "child", child)
                .run();
        assertThat(outcome.successfulLines()).containsExactly("1");
    }

    private static Running start(String scene, String... options) {
        // A shell's background job, as the build may be, inherits SIGINT as ignored.
        Running job = Command.shell("exec env --default-signal=INT ./yonder run -n 2 \"$@\"")
                .with("launcher")
                .with(options)
                .with("-cp", Command.TEST_CLASSES, Program.class.getName(), scene)
                .start();
        job.awaitLine("ready");
        return job;
    }

    private static void signal(Running job, String name) {
        assertThat(Command.shell("kill -s " + name + " " + job.handle().pid())
                        .run()
                        .status())
                .isZero();
    }

    static final class Program {
        void main(String[] arguments) {
            switch (arguments[0]) {
                case "warned" -> Job.run(Program::awaitWarning);
                case "slowHook" -> Job.run(job -> save(job, Duration.ofSeconds(6)));
                case "endlessHook" -> Job.run(job -> save(job, Duration.ofDays(1)));
                case "poolAfterRun" -> Job.run(Program::forgetPool);
                case "poolAfterJoin" -> {
                    try (Job job = Job.joinAsOwner(JobOptions.defaults())) {
                        forgetPool(job);
                    }
                }
                case "child" -> Job.run(_ -> startChild(arguments[1]));
                default -> throw new IllegalArgumentException(arguments[0]);
            }
        }

        private static void awaitWarning(Job job) throws InterruptedException {
            CountDownLatch warned = new CountDownLatch(1);
            try (var _ = SignalHandling.of("USR1", warned::countDown)) {
                ready(job);
                warned.await();
            }
            IO.println("rank " + job.rank() + " was warned");
        }

        private static void save(Job job, Duration time) throws InterruptedException {
            if (job.rank() == 0) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    IO.println("saving");
                    sleep(time);
                    IO.println("saved");
                }));
            }
            ready(job);
            if (job.rank() == 1) {
                new CountDownLatch(1).await();
            }
            job.barrier();
        }

        private static void sleep(Duration time) {
            try {
                Thread.sleep(time);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }

        private static void forgetPool(Job job) {
            if (job.rank() == 1) {
                Executors.newFixedThreadPool(1).execute(() -> {});
            }
            ready(job);
        }

        private static void startChild(String script) throws IOException {
            new ProcessBuilder("sh", "-c", script).inheritIO().start();
            IO.println("done");
        }

        private static void ready(Job job) {
            job.barrier();
            IO.println("ready");
        }
    }
}
