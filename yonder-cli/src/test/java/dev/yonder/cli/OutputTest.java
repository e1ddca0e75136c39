package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputTest {
    private static final String ACTOR = " -cp '" + Command.TEST_CLASSES + "' " + ScriptedRank.class.getName();

    @Test
    void linesStayWholeAndCarryTheirRank() {
        String script = "join fence stutter=100 leave";
        assertThat(ScriptedRank.job(List.of("--tag-output"), script, script)
                        .run()
                        .successfulLines())
                .hasSize(200)
                .containsOnly("[0] " + "0".repeat(5000), "[1] " + "1".repeat(5000));
    }

    @Test
    void unfinishedLinesAreKeptApartAndErrorsGoToStandardError() {
        Outcome outcome = ScriptedRank.job("prompt=a complain=oh", "prompt=b").run();
        assertThat(outcome.out()).isIn("a\nb", "b\na");
        assertThat(outcome.errorLines(0)).containsExactly("oh");
    }

    @Test
    void onlyRankZeroHasStandardInputAndAllKnowTheLauncher() {
        try (Running job =
                ScriptedRank.job("read", "read variable=YONDER_LAUNCHER_PID").start()) {
            job.type("héllo\n");
            assertThat(job.finish().successfulLines())
                    .containsExactlyInAnyOrder(
                            "0 read héllo",
                            "1 read null",
                            Long.toString(job.handle().pid()));
        }
    }

    @Test
    void aLoneRanksPromptShowsBeforeItsLineEnds() {
        try (Running job = ScriptedRank.job("prompt=name? read").start()) {
            job.awaitText("name?");
            job.type("Ada\n");
            assertThat(job.finish().successfulLines()).containsExactly("name?0 read Ada");
        }
    }

    @Test
    void textSurvivesTheCLocale() {
        Command job = Command.shell("LC_ALL=C ./yonder run -n 1" + ACTOR + " say=$'\\xc3\\xa9\\xe2\\x98\\x95'");
        assertThat(job.run().successfulLines()).containsExactly("é☕");
    }

    @Test
    void aClosedPipeEndsTheJob() {
        Command job = Command.shell("set -o pipefail; ./yonder run -n 1" + ACTOR + " 'stutter=9999 hang' | head -c 1");
        assertThat(job.run().errorLines(141)).containsExactly("yonder: cannot write to standard output: Broken pipe");
    }
}
