package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevicesTest {
    @TempDir
    Path root;

    @Test
    void hostWithoutRdmaHasNoPorts() {
        assertThat(new Devices(root).activePorts()).isEmpty();
    }

    @Test
    void portCountsIfItIsUpAndItsDeviceFileIsThere() throws IOException {
        write("sys/class/infiniband_verbs/uverbs0/ibdev", "mlx5_0");
        write("sys/class/infiniband/mlx5_0/ports/1/state", "1: DOWN");
        write("sys/class/infiniband/mlx5_0/ports/2/state", "4: ACTIVE");
        write("dev/infiniband/uverbs0", "");
        write("sys/class/infiniband_verbs/uverbs1/ibdev", "mlx5_1");
        write("sys/class/infiniband/mlx5_1/ports/1/state", "4: ACTIVE");

        assertThat(new Devices(root).activePorts()).containsExactly("mlx5_0:2");
    }

    @Test
    void laneHasRdmaOnlyIfItsSettingsLeaveAPortAndAReliableTransport() throws IOException {
        Devices devices = new Devices(root);
        assertThat(devices.includeRdma("", Map.of())).isFalse();
        write("sys/class/infiniband_verbs/uverbs0/ibdev", "mlx5_0");
        write("sys/class/infiniband/mlx5_0/ports/1/state", "4: ACTIVE");
        write("dev/infiniband/uverbs0", "");

        assertThat(devices.includeRdma("", Map.of())).isTrue();
        assertThat(devices.includeRdma("mlx5_0:1", Map.of("UCX_TLS", "rc_verbs,ud_verbs")))
                .isTrue();
        assertThat(devices.includeRdma("", Map.of("UCX_TLS", "^tcp", "UCX_NET_DEVICES", "^eth0")))
                .isTrue();
        assertThat(devices.includeRdma("eth0", Map.of())).isFalse();
        assertThat(devices.includeRdma("", Map.of("UCX_NET_DEVICES", "lo"))).isFalse();
        assertThat(devices.includeRdma("", Map.of("UCX_TLS", "ud,tcp"))).isFalse();
        assertThat(devices.includeRdma("", Map.of("UCX_TLS", "^ib"))).isFalse();
    }

    private void write(String file, String line) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), line + "\n");
    }
}
