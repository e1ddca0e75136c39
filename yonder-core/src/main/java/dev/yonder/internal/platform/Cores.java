package dev.yonder.internal.platform;

import java.nio.file.Path;

/** The cores that this process may use. It makes no downcall, and away from Linux knows only their number. */
public final class Cores {
    private static final String ALLOWED = "Cpus_allowed:";

    private Cores() {}

    /** Whether so many ranks of this machine must take turns on its cores. */
    public static boolean areFewerThan(int ranks) {
        int own = Runtime.getRuntime().availableProcessors();
        if (ranks <= own || hasQuota()) {
            return ranks > own;
        }
        // A launcher that binds each rank to a core deals out the cores that it has itself.
        return ranks > count(mask(field("self", "PPid:")));
    }

    /** Text that is equal for processes that compete for the same cores, or "" if that is not known. */
    public static String identity() {
        String machine = KernelFiles.text(Path.of("/proc/sys/kernel/random/boot_id"));
        String container = hasQuota() ? KernelFiles.target(Path.of("/proc/self/ns/pid")) : "";
        return machine.isEmpty() ? "" : String.join("/", machine, mask("self"), container);
    }

    /** Whether a container's share of time, and not the set of cores, is the limit. */
    private static boolean hasQuota() {
        return Runtime.getRuntime().availableProcessors() < count(mask("self"));
    }

    private static String mask(String process) {
        return field(process, ALLOWED);
    }

    private static int count(String mask) {
        return mask.chars()
                .map(digit -> Integer.bitCount(Math.max(0, Character.digit(digit, 16))))
                .sum();
    }

    private static String field(String process, String name) {
        return KernelFiles.text(Path.of("/proc", process, "status"))
                .lines()
                .filter(line -> line.startsWith(name))
                .map(line -> line.substring(name.length()).strip())
                .findFirst()
                .orElse("");
    }
}
