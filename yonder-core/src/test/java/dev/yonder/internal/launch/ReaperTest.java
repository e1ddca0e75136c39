package dev.yonder.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Closing the reaper is what the launcher's death looks like to it. */
@EnabledOnOs(OS.LINUX)
class ReaperTest {
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endAll() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void aRankThatItWasNeverToldOfIsKilledAndAnotherJobsIsNot() throws Exception {
        try (Reaper others = new Reaper()) {
            Process stranger = start(others);
            others.add(stranger);
            Process rank;
            try (Reaper reaper = new Reaper()) {
                rank = start(reaper);
            }
            assertThat(rank.waitFor()).isEqualTo(137);
            stranger.getOutputStream().close();
            assertThat(stranger.waitFor()).isZero();
            others.drop(stranger);
        }
    }

    private Process start(Reaper reaper) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("cat");
        reaper.expect(builder);
        started.add(builder.start());
        return started.getLast();
    }
}
