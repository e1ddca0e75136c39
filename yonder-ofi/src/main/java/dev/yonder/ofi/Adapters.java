package dev.yonder.ofi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the adapters that need libfabric in the kernel's files, with no native code. */
final class Adapters {
    static final String SLINGSHOT = "cxi";
    static final String EFA = "efa";
    static final List<String> PROVIDERS = List.of(SLINGSHOT, EFA);

    private final Path root;

    /** Looks at {@code sys} and {@code dev} under a root folder. */
    Adapters(Path root) {
        this.root = root;
    }

    /**
     * Returns the provider for an adapter that this process may open. A container sees all of its host's adapters in
     * {@code /sys}, so the node in {@code /dev} is checked too.
     */
    Optional<String> provider() {
        if (has("sys/class/cxi", "dev", _ -> true)) {
            return Optional.of(SLINGSHOT);
        }
        return has("sys/class/infiniband_verbs", "dev/infiniband", Adapters::isEfa)
                ? Optional.of(EFA)
                : Optional.empty();
    }

    private boolean has(String listing, String nodes, Predicate<Path> wanted) {
        try (Stream<Path> devices = Files.list(root.resolve(listing))) {
            return devices.filter(wanted)
                    .anyMatch(device -> Files.isWritable(root.resolve(nodes).resolve(device.getFileName())));
        } catch (IOException absent) {
            return false;
        }
    }

    /** An EFA device can have any name, such as rdmap0s6, so it is recognised by its kernel driver. */
    private static boolean isEfa(Path device) {
        try {
            return Files.readSymbolicLink(device.resolve("device/driver")).endsWith(EFA);
        } catch (IOException noDriver) {
            return false;
        }
    }
}
