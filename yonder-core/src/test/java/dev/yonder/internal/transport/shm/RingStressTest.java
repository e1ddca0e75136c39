package dev.yonder.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RingStressTest {
    @Test
    @Timeout(180)
    void jcstressSeesNoForbiddenOutcome(@TempDir Path folder) throws Exception {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "the actors need a core each");
        List<String> command = ChildJvm.command("org.openjdk.jcstress.Main", "-t", "RingStress", "-v", "-c", "2");
        command.addAll(List.of("-m", "quick", "-iters", "1", "-time", "1200", "-sc", "false", "-af", "NONE"));
        command.addAll(List.of("-pth", "false", "-hs", "64", "-jvmArgs", "-XX:+UseSerialGC"));
        Path log = folder.resolve("log");
        Process jcstress = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int status = jcstress.waitFor();
            String output = Files.readString(log);
            assertThat(status).as(output).isZero();
            for (String test : List.of("Publication", "SleepingReader", "SleepingWriter", "DroppedRing")) {
                assertThat(output).contains("[OK] " + RingStress.class.getName() + "." + test);
            }
        } finally {
            jcstress.descendants().forEach(ProcessHandle::destroyForcibly);
            jcstress.destroyForcibly();
        }
    }
}
