package dev.yonder.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdaptersTest {
    @TempDir
    Path root;

    private void addNode(String path) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.createFile(root.resolve(path));
    }

    private void addVerbs(String name, String driver) throws IOException {
        Path device = Files.createDirectories(root.resolve("sys/class/infiniband_verbs/" + name + "/device"));
        Files.createSymbolicLink(device.resolve("driver"), Path.of("../../bus/pci/drivers", driver));
        addNode("dev/infiniband/" + name);
    }

    @Test
    void aSlingshotAdapterCountsOnceItsNodeIsThere() throws IOException {
        Files.createDirectories(root.resolve("sys/class/cxi/cxi0"));
        assertThat(new Adapters(root).provider()).isEmpty();
        addNode("dev/cxi0");
        assertThat(new Adapters(root).provider()).contains("cxi");
    }

    @Test
    void anEfaIsKnownByItsDriver() throws IOException {
        addVerbs("uverbs0", "mlx5_core");
        assertThat(new Adapters(root).provider()).isEmpty();
        addVerbs("uverbs1", "efa");
        assertThat(new Adapters(root).provider()).contains("efa");
    }
}
