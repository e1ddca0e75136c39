package dev.yonder.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class UcxInfoTest {
    @Test
    void infoNamesTheVersionThatIsInstalled() {
        String version = Command.shell("ucx_info -v | grep -oE -m1 '[0-9]+(\\.[0-9]+){2}'")
                .run()
                .successfulLines()
                .getFirst();
        String info = Command.shell("testbeds/loopback-only env UCX_TLS=tcp ./yonder info")
                .directory(Command.ROOT)
                .run()
                .out();
        assertThat(info).contains("UCX " + version + " from libucp.so.0");
    }
}
