package dev.yonder.internal.platform;

import java.nio.file.Path;
import java.util.List;

/** The cores that this process may use. It makes no downcall, and away from Linux knows only their number. */
public final class Cores {
    private static final String ALLOWED = "Cpus_allowed:";
    private static final List<String> RANK_VARIABLES =
            List.of("YONDER_PMI_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID", "FLUX_TASK_RANK", "PALS_RANKID");

    private Cores() {}

    /** Whether this many ranks on this machine would oversubscribe its cores. */
    public static boolean areFewerThan(int ranks) {
        return ranks > Runtime.getRuntime().availableProcessors() && shareAmong(ranks) == 0;
    }

    /** The number of whole cores that this process gets, if a launcher has put this many ranks on the machine. */
    public static int shareAmong(int ranks) {
        int own = Runtime.getRuntime().availableProcessors();
        // A launcher that binds its ranks divides its own affinity mask among them.
        int dealt = ranks == 1 || hasQuota() ? own : Math.max(own, count(mask(launcher())));
        return Math.min(own, dealt / ranks);
    }

    /** Text that is equal for processes that compete for the same cores, or "" if that is not known. */
    public static String identity() {
        String machine = KernelFiles.bootId();
        String container = hasQuota() ? KernelFiles.target(Path.of("/proc/self/ns/pid")) : "";
        return machine.isEmpty() ? "" : String.join("/", machine, mask("self"), container);
    }

    /** Whether a container's CPU quota is a tighter limit than the affinity mask. */
    private static boolean hasQuota() {
        return Runtime.getRuntime().availableProcessors() < count(mask("self"));
    }

    /**
     * Finds the launcher: the nearest ancestor whose environment lacks this rank's number. Ancestors that have it are
     * wrappers, such as a shell, with the rank's own binding. A process with no rank number is its own launcher.
     */
    private static String launcher() {
        List<String> numbers = RANK_VARIABLES.stream()
                .filter(System.getenv()::containsKey)
                .map(variable -> variable + "=" + System.getenv(variable))
                .toList();
        String process = "self";
        while (!numbers.isEmpty() && environment(process).containsAll(numbers)) {
            process = field(process, "PPid:");
        }
        return process;
    }

    private static List<String> environment(String process) {
        return List.of(KernelFiles.text(Path.of("/proc", process, "environ")).split("\0", -1));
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

    /** Stores the number of the calling thread's core in the int at an address, which the caller keeps allocated. */
    public static void storeCurrent(long address) {
        SystemCall.GETCPU.callUnchecked(address, 0, 0, 0);
    }
}
