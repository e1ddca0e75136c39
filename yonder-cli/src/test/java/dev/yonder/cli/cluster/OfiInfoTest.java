package dev.yonder.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class OfiInfoTest {
    @Test
    void infoNamesWhatWasFoundAndChosen() {
        String version = Command.shell("testbeds/loopback-only fi_info --version | grep -oP -m1 'api: \\K.*'")
                .directory(Command.ROOT)
                .run()
                .successfulLines()
                .getFirst();
        String info = Command.shell("testbeds/loopback-only ./yonder info")
                .directory(Command.ROOT)
                .run()
                .out();
        assertThat(info)
                .contains(
                        "libfabric " + version + " from libfabric.so.1 has ",
                        "shm",
                        "would use tcp;ofi_rxm on lo",
                        "no cxi or efa device");
    }
}
