package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cluster")
class SmallShmTest {
    @Test
    void aWindowOf256MebibytesNeedsNoRoomInDevShm() {
        String script =
                "mount -t tmpfs -o size=64m shm /dev/shm && exec ./yonder run -n 2 --transport shm examples/RandomAccess.java 25";
        assertThat(Command.shell("unshare --mount sh -c '" + script + "'").run().successfulLines())
                .contains("errors = 0");
    }
}
