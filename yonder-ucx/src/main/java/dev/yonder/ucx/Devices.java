package dev.yonder.ucx;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds RDMA ports in the kernel's files, with no native code. */
final class Devices {
    private final Path root;

    /** Looks at {@code sys} and {@code dev} under a root folder. */
    Devices(Path root) {
        this.root = root;
    }

    /**
     * The ports that are up and that this process may open, as UCX names them: "mlx5_0:1". A container sees its host's
     * devices in {@code /sys}, but has only those in {@code /dev} that it was given.
     */
    List<String> activePorts() {
        List<String> ports = new ArrayList<>();
        for (Path verbs : entries(root.resolve("sys/class/infiniband_verbs"))) {
            String device = text(verbs.resolve("ibdev"));
            if (device.isEmpty()
                    || !Files.isWritable(root.resolve("dev/infiniband").resolve(verbs.getFileName()))) {
                continue;
            }
            for (Path port : entries(root.resolve("sys/class/infiniband/" + device + "/ports"))) {
                if (text(port.resolve("state")).endsWith(": ACTIVE")) {
                    ports.add(device + ":" + port.getFileName());
                }
            }
        }
        return ports;
    }

    /** The speed of a port such as "mlx5_0:1" in Gb/s, or 0 if it is not known. */
    double rate(String port) {
        Path file = root.resolve("sys/class/infiniband/" + port.replace(":", "/ports/") + "/rate");
        try {
            // The kernel writes "100 Gb/sec (4X EDR)".
            return Double.parseDouble(text(file).split(" ", -1)[0]);
        } catch (NumberFormatException unknown) {
            return 0;
        }
    }

    private static List<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException absent) {
            return List.of();
        }
    }

    private static String text(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException absent) {
            return "";
        }
    }
}
