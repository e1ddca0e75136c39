package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    void rateIsReadFromThePortsFile() throws IOException {
        write("sys/class/infiniband/mlx5_0/ports/2/rate", "2.5 Gb/sec (1X SDR)");

        assertThat(new Devices(root).rate("mlx5_0:2")).isEqualTo(2.5);
        assertThat(new Devices(root).rate("eth0")).isZero();
    }

    private void write(String file, String line) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), line + "\n");
    }
}
