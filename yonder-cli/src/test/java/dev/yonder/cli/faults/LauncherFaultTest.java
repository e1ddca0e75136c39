package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.VICTIM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.cli.testing.Outcome;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults of the launcher and its surroundings, to which the transport makes no difference. */
@Tag("soak")
class LauncherFaultTest {
    /**
     * The launcher's output goes to a reader that takes nothing until its cue, and then counts the lines. The launcher's
     * errors and its status go where the test can await them.
     */
    private static final String PAUSED_READER = """
            exec 3>&1 4<&0
            { "$@" 2>&3 </dev/null; echo "status $?" >&3; } | { read -r <&4; echo "lines $(grep -c 'and so on')"; }
            """;

    private final TransportSetup paused = TransportSetup.of().within("bash", "-c", PAUSED_READER, "bash");

    @Test
    void aReaderThatNeverReadsDoesNotHoldUpTheTimeout() throws Exception {
        try (FaultyJob job = paused.with("--timeout", "4s").start(1, Talker.class, "1000000", "0")) {
            assertThat(job.awaitLine("status ")).isEqualTo("124");
            assertThat(job.finish().out()).contains("yonder: timed out after 4 s", "yonder: dropped the output");
        }
    }

    @Test
    void theTimeoutAlsoEndsAWaitForTheReaderOfAJobThatIsOver() throws Exception {
        try (FaultyJob job = paused.with("--timeout", "4s").start(1, Talker.class, "9000", "0")) {
            assertThat(job.awaitLine("status ")).isEqualTo("124");
            assertThat(job.finish().out()).contains("yonder: timed out after 4 s", "yonder: dropped the output");
        }
    }

    @Test
    void aReaderThatPausesDelaysNoCauseAndLosesNoLine() throws Exception {
        try (FaultyJob job = paused.start(1, Talker.class, "9000", "3")) {
            assertThat(job.awaitLine("yonder: ")).isEqualTo("rank 0 exited with status 3");
            job.cue();
            assertThat(job.finish().successfulLines()).contains("status 3", "lines 9000");
        }
    }

    /** It is killed as soon as a process appears, which may be before it has told its reaper. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void killingTheLauncherAsItStartsRanksLeavesNone(int children) throws Exception {
        try (FaultyJob job = TransportSetup.of().start(3, Talker.class, "0", "never")) {
            while (job.launcher().children().filter(LauncherFaultTest::isJava).count() < children) {
                assertThat(job.launcher().isAlive()).isTrue();
            }
            job.launcher().destroyForcibly();
            assertThat(job.finish().status()).isEqualTo(137);
        }
    }

    @Test
    void theChildOfAKilledRankIsNotLeftBehind() throws Exception {
        try (FaultyJob job = TransportSetup.of().start(3, MisusePrograms.class, "nothing")) {
            job.awaitReady();
            job.kill(VICTIM);
            assertThat(job.finish().errorLines(137)).containsExactly(RankDeathContract.KILLED);
        }
    }

    @Test
    void anExitAfterLeavingAndFromAVirtualThreadIsNoSignal() throws Exception {
        try (FaultyJob job = TransportSetup.of().start(1, LateExit.class)) {
            assertThat(job.finish().errorLines(137))
                    .containsExactly("yonder: rank 0 exited with status 137 (System.exit in a virtual thread)");
        }
    }

    @Test
    void aLauncherWithNoDescriptorsLeftSaysSo() throws Exception {
        try (FaultyJob job =
                TransportSetup.of().within("prlimit", "--nofile=64").start(40, Talker.class, "0", "never")) {
            Outcome outcome = job.finish();
            List<String> lines = outcome.errorLines(1);
            assertThat(lines.getLast()).as("%s", outcome).contains("yonder: cannot start rank ", "ulimit -n");
        }
    }

    private static boolean isJava(ProcessHandle process) {
        return process.info()
                .command()
                .filter(command -> command.endsWith("/java") || command.endsWith("/jspawnhelper"))
                .isPresent();
    }

    static final class LateExit {
        void main() throws InterruptedException {
            Job.run(Job::barrier);
            Thread.ofVirtual().start(() -> System.exit(137)).join();
        }
    }

    /** Prints so many lines of 10 bytes and exits with a status, or never. 9,000 fill one pipe, but not two. */
    static final class Talker {
        void main(String[] arguments) throws InterruptedException {
            System.out.print("and so on\n".repeat(Integer.parseInt(arguments[0])));
            if (arguments[1].equals("never")) {
                RankReports.awaitEnd();
            }
            System.exit(Integer.parseInt(arguments[1]));
        }
    }
}
