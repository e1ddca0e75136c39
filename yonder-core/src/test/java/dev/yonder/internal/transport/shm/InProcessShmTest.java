package dev.yonder.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.Transport;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InProcessShmTest extends ShmContract {
    private final InProcessHost host = new InProcessHost();

    @Override
    Transport open(Settings settings, int rank, int size) {
        return ShmTransport.inProcess(host, settings, rank, size);
    }

    @Test
    void ranksOfAnotherHostAreOutOfReachAndNoLinkReadsMemory() {
        try (Rig rig = start(2);
                Transport stranger = ShmTransport.inProcess(new InProcessHost(), new Settings(Map.of()), 1, 2)) {
            assertThat(rig.rank(0).transport().reaches(stranger.address())).isFalse();
            assertThat(rig.rank(0).link(1).readsMemory()).isFalse();
        }
    }
}
