package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.LocalBuffer;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A JVM that has not enabled native access allows no view of memory, so a stale segment must be harmless without one. */
class NoNativeAccessTest {
    public static void main(String[] arguments) {
        Job.runInProcess(1, job -> {
            MemorySegment stale;
            try (LocalBuffer old = LocalBuffer.allocate(job, 4096)) {
                stale = old.memory();
            }
            try (LocalBuffer fresh = LocalBuffer.allocate(job, 4096)) {
                fresh.memory().set(JAVA_LONG, 0, 1);
                stale.set(JAVA_LONG, 0, 666);
                System.out.println("kept " + fresh.memory().get(JAVA_LONG, 0));
            }
        });
    }

    @Test
    void aClosedBuffersSegmentReachesNoOtherBuffer() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java,
                        "--illegal-native-access=deny",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .containsPattern("kept 1\\b");
        assertThat(process.waitFor()).isZero();
    }
}
