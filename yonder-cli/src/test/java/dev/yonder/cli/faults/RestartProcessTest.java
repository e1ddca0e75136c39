package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class RestartProcessTest {
    @Test
    void aRankIsReplacedBeforeItJoinsAndUnderAHandlerThatNeedsIt(@TempDir Path folder) throws Exception {
        try (FaultyJob job = TransportSetup.of("--restart", "2").start(3, DyingTwiceProgram.class, folder.toString())) {
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0))
                    .containsExactly(
                            "yonder: rank 2 exited with status 3; restart 1 of 2",
                            "yonder: rank 2 exited with status 4; restart 2 of 2");
            assertThat(outcome.out().lines())
                    .containsExactlyInAnyOrder(
                            "rank 0 returns early",
                            "rank 0 is done in life 1",
                            "rank 1 is done in life 1",
                            "rank 2 is done in life 3");
        }
    }

    @Test
    void anEvictedRankComesBackToItsRendezvous() throws IOException {
        String address = Command.freeAddress();
        try (Running first = member(address, 0, EvictAndRestartProgram.class);
                Running second = member(address, 1, EvictAndRestartProgram.class)) {
            assertThat(first.finish().successfulLines()).containsExactly("run 2 has 2 ranks");
            assertThat(second.finish().successfulLines()).containsExactly("run 2 has 2 ranks");
        }
    }

    @ParameterizedTest
    @CsvSource({"after, was killed by signal 9 (SIGKILL)", "within, exited with status 9"})
    void aDeathOnceAProgramHasReturnedRestartsAllRanks(String moment, String cause, @TempDir Path folder)
            throws Exception {
        Path report = folder.resolve("report.html");
        try (FaultyJob job = TransportSetup.of("--restart", "1", "--report", report.toString())
                .start(2, TwoRestartablePrograms.class, folder.toString(), moment)) {
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0))
                    .containsExactly(
                            "yonder: rank 1 " + cause + "; restart 1 of 1",
                            "yonder: the program had returned, so all ranks start anew");
            assertThat(outcome.out().lines()).contains("rank 0 is done").containsOnlyOnce("rank 1 is done");
        }
        assertThat(report).content().contains("TwoRestartablePrograms");
    }

    @Test
    void aStatusThatMainChoosesAfterwardsIsNoDeath(@TempDir Path folder) throws Exception {
        try (FaultyJob job = TransportSetup.of("--restart", "1")
                .start(2, TwoRestartablePrograms.class, folder.toString(), "result")) {
            assertThat(job.finish().errorLines(3))
                    .singleElement()
                    .asString()
                    .startsWith("yonder: rank 1 exited with status 3");
        }
    }

    @Test
    void aFailureAfterTheProgramHasClosedItsJobIsNoDeath() throws Exception {
        try (FaultyJob job = TransportSetup.of("--restart", "1").start(2, EarlyClosingProgram.class)) {
            assertThat(job.finish().errorLines(1))
                    .anyMatch(line -> line.contains("IllegalStateException: no death"))
                    .noneMatch(line -> line.contains("restart 1 of 1"));
        }
    }

    @Test
    void aRankThatLeavesAloneIsNoReasonToRunAgain(@TempDir Path folder) throws Exception {
        try (FaultyJob job = TransportSetup.of("--restart", "1")
                .start(2, TwoRestartablePrograms.class, folder.toString(), "alone")) {
            assertThat(job.finish().successfulLines()).contains("rank 0 is done", "rank 1 is done");
        }
    }

    @Test
    void aRendezvousMatchesNoReplacementWithALaterProgram(@TempDir Path folder) throws IOException {
        String address = Command.freeAddress();
        String[] arguments = {folder.toString(), "within"};
        try (Running survivor = member(address, 0, TwoRestartablePrograms.class, arguments);
                Running victim = member(address, 1, TwoRestartablePrograms.class, arguments)) {
            victim.finish().errorLines(9);
            try (Running replacement = member(address, 1, TwoRestartablePrograms.class, arguments)) {
                assertThat(survivor.finish().errorLines(1))
                        .anyMatch(line -> line.contains("are not in the same call of Job.runRestartable"));
                assertThat(replacement.finish().status()).isOne();
            }
        }
    }

    private static Running member(String address, int rank, Class<?> program, String... arguments) {
        return Command.java("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
                .with("-cp", Command.TEST_CLASSES + File.pathSeparator + Command.CORE_CLASSES, program.getName())
                .with(arguments)
                .environment("YONDER_RENDEZVOUS_ADDRESS", address)
                .environment("YONDER_RENDEZVOUS_RANK", rank)
                .environment("YONDER_RENDEZVOUS_SIZE", 2)
                .environment("YONDER_RENDEZVOUS_SECRET", "sixteen characters")
                .start();
    }
}
