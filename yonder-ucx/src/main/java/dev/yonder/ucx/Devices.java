package dev.yonder.ucx;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds RDMA ports in the kernel's files, with no native code. */
final class Devices {
    private static final List<String> RELIABLE_TRANSPORTS =
            List.of("ib", "rc", "rc_v", "rc_verbs", "rc_x", "rc_mlx5", "dc", "dc_x", "dc_mlx5");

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

    /**
     * Whether UCX will have a reliable connection over an RDMA port, as far as its settings tell. Version 1.13 has no call
     * that says so.
     *
     * @param chosen the devices of a lane; if empty, those of {@code UCX_NET_DEVICES}
     */
    boolean includeRdma(String chosen, Map<String, String> environment) {
        String names = chosen.isEmpty() ? environment.getOrDefault("UCX_NET_DEVICES", "all") : chosen;
        String transports = environment.getOrDefault("UCX_TLS", "all");
        return activePorts().stream().anyMatch(port -> allows(names, List.of(port)))
                && allows(transports, RELIABLE_TRANSPORTS);
    }

    /** Reads a list of UCX's: "all", names with commas, or "^" and the names that are left out. */
    private static boolean allows(String list, List<String> wanted) {
        boolean negated = list.startsWith("^");
        List<String> names = List.of(list.substring(negated ? 1 : 0).split(",", -1));
        return names.contains("all") || wanted.stream().anyMatch(names::contains) != negated;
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
