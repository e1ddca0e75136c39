package dev.yonder.cli.observing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
    @TempDir
    Path folder;

    private List<RecordedEvent> record(String settings) throws IOException {
        Path file = folder.resolve("rank.jfr");
        assertThat(ObservedPrograms.plain("traffic", "-XX:StartFlightRecording:filename=" + file + settings)
                        .run()
                        .successfulLines())
                .contains("waited");
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().startsWith("dev.yonder."))
                .toList();
    }

    @Test
    @Tag("soak")
    void aDefaultRecordingHasTheWaitsWithTheirStacksAndNoTransfer() throws IOException {
        assertThat(record(""))
                .allMatch(event -> event.getEventType().getName().equals("dev.yonder.Wait"))
                .filteredOn(event -> event.getString("waitedFor").endsWith("from rank 0 with tag 9"))
                .singleElement()
                .satisfies(wait -> {
                    assertThat(wait.getInt("peer")).isZero();
                    assertThat(wait.getDuration()).isGreaterThan(Duration.ofMillis(19));
                    assertThat(wait.getStackTrace().getFrames())
                            .anyMatch(frame -> frame.getMethod().getName().equals("traffic"));
                });
    }

    @Test
    @Tag("soak")
    void transfersAreRecordedOnRequest() throws IOException {
        assertThat(record(",+dev.yonder.Transfer#enabled=true"))
                .filteredOn(event -> event.hasField("path"))
                .map(event ->
                        event.getString("path") + " " + event.getLong("bytes") + " " + event.getBoolean("fetched"))
                .containsExactly("MAPPED 3072 true", "MAPPED 8 false");
    }

    @Test
    @Tag("soak")
    void aRecordingThatBeginsInMidJobIsNoticed() {
        CompletableFuture<Long> bytes = new CompletableFuture<>();
        Job.runInProcess(1, job -> {
            try (RecordingStream stream = new RecordingStream()) {
                stream.enable("dev.yonder.Transfer");
                stream.onEvent("dev.yonder.Transfer", event -> bytes.complete(event.getLong("bytes")));
                stream.startAsync();
                while (!bytes.isDone()) {
                    job.send(0, 0, MemorySegment.ofArray(new byte[5]));
                    job.receiveBytes(0, 0);
                    Thread.sleep(10);
                }
            }
        });
        assertThat(bytes).isCompletedWithValue(5L);
    }

    @Test
    void withNoRecordingNoEventIsLoaded() {
        assertThat(ObservedPrograms.plain("traffic", "-Xlog:class+load:stdout:none", "-Dyonder.counters=true")
                        .run()
                        .successfulLines())
                .contains("waited")
                .filteredOn(line -> line.startsWith("jdk.jfr.") || line.matches("dev.yonder.\\S+Event .*"))
                .allMatch(line -> line.startsWith("jdk.jfr.FlightRecorder "));
    }

    @Test
    void aRuntimeWithoutFlightRecorderWillDo() {
        assertThat(ObservedPrograms.plain("traffic", "--limit-modules=java.base,jdk.net", "-Dyonder.counters=true")
                        .run()
                        .successfulLines())
                .containsExactly("waited");
    }
}
