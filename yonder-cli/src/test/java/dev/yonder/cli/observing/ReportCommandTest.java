package dev.yonder.cli.observing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path folder;

    private Path page() {
        return folder.resolve("a report.html");
    }

    private Command reported(String scene, String... options) {
        return Command.yonder("run", "-n", "2", "--report", page().toString())
                .with(options)
                .with("-cp", Command.TEST_CLASSES, ObservedPrograms.class.getName(), scene);
    }

    @Test
    void theReportShowsWhatTheRanksDidAndKeepsUsersTextAsText() throws IOException {
        assertThat(reported("traffic").with("</title><script>'%s\"&").run().successfulLines())
                .containsExactly("waited", "waited");
        assertThat(Files.readString(page()))
                .contains("from rank 0 to rank 1: 2 MiB", "large messages copied twice", "up to 4 KiB")
                .contains("traffic &lt;/title&gt;&lt;script&gt;&#39;%s&quot;&amp;</h1>")
                .doesNotContain("<script", "No counters", "cut short", "TCP on one machine");
        assertThat(folder.toFile().list()).containsExactly("a report.html");
    }

    @Test
    @Tag("soak")
    void everyTransportIsReported() throws IOException {
        reported("traffic", "--transport", "tcp").run().successfulLines();
        assertThat(Files.readString(page())).contains("TCP on one machine", "served by the target");
        reported("traffic", "--transport", "sim").run().successfulLines();
        assertThat(Files.readString(page()))
                .contains("from rank 0 to rank 1: 2 MiB", "A simulated network")
                .doesNotContain("No counters", "Slow path");
    }

    @Test
    @Tag("soak")
    void aJobThatIsEndedIsReportedAsFarAsItIsKnown() throws IOException {
        try (Running job = reported("deadlock").start()) {
            job.awaitLine("rank 0 is ");
            job.awaitLine("rank 1 is ");
            job.handle().destroy();
            assertThat(job.finish().status()).isNotZero();
        }
        assertThat(Files.readString(page())).contains("cut short", "Waiting");
        try (Running job = reported("deadlock").start()) {
            job.awaitLine("rank 0 is ");
            ProcessHandle.of(Long.parseLong(job.awaitLine("rank 1 is ")))
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(job.finish().status()).isEqualTo(137);
        }
        assertThat(Files.readString(page())).contains("No counters from rank 1", "<dd>137");
    }
}
