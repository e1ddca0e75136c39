package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.fabric.Testbeds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The emulated guest must be a sound machine, or its faults pass for ours. */
@Tag("cluster")
@Timeout(300)
class GuestTest {
    @Test
    void codeCanBePatchedWhileAnotherThreadRunsIt(@TempDir Path folder) {
        String program = folder.resolve("patching").toString();
        Testbeds.run(List.of("cc", "-O1", "-pthread", "-o", program, "src/test/resources/patching.c"), Map.of())
                .successfulOutput();

        assertThat(Testbeds.run(List.of(Testbeds.script("soft-roce"), program), Map.of())
                        .successfulOutput())
                .contains("survived");
    }
}
