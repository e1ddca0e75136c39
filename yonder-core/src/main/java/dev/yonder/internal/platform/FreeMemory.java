package dev.yonder.internal.platform;

import dev.yonder.error.LimitExceededException;
import java.nio.file.Path;

/**
 * The memory that the host and this process's cgroups can still give. Linux grants a request of any size and kills the
 * process when it touches too much, so requests are checked first. This makes no downcall.
 */
public final class FreeMemory {
    /** The limit on a system that does not report its free memory. */
    private static final long BLIND_LIMIT_BYTES = 1L << 38;

    private static final long UNLIMITED = 1L << 62;
    private static final Controller VERSION_1 =
            new Controller("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_");
    private static final Controller VERSION_2 = new Controller("sys/fs/cgroup", "memory.max", "memory.current", "");

    /**
     * After the kernel's figures have been read, further requests up to this total pass with no new reading, if there
     * is ample room.
     */
    private static final long MOST_UNREAD_BYTES = 4 << 20;

    /** Room counts as ample if this many processes could each allocate that total from it. */
    private static final long AMPLE = 256;

    private final Path root;
    private long unreadBytes;

    private record Controller(String mount, String limitFile, String usageFile, String statisticPrefix) {}

    public FreeMemory() {
        this(Path.of("/"));
    }

    FreeMemory(Path root) {
        this.root = root;
    }

    /** Throws {@link LimitExceededException} unless there is room for so many bytes. */
    public synchronized void require(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
        }
        if (bytes < unreadBytes) {
            // Reading the figures takes longer than all else in the making of a small window.
            unreadBytes -= bytes;
            return;
        }
        unreadBytes = MOST_UNREAD_BYTES;
        long kibibytes = field(KernelFiles.text(root.resolve("proc/meminfo")), "MemAvailable:", -1);
        if (kibibytes < 0) {
            requireRoom(bytes, BLIND_LIMIT_BYTES, "a host of unknown size");
        } else {
            requireRoom(bytes, kibibytes * 1024, "the host");
        }
        for (String line : KernelFiles.text(root.resolve("proc/self/cgroup")).split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && (fields[1].isEmpty() || fields[1].contains("memory"))) {
                requireInAncestors(bytes, fields[1].isEmpty() ? VERSION_2 : VERSION_1, fields[2]);
            }
        }
    }

    /** In a container the mount may be the process's own group; the folders that are missing then have no limit. */
    private void requireInAncestors(long bytes, Controller controller, String name) {
        Path mount = root.resolve(controller.mount());
        Path own = Path.of(mount.toString(), name);
        for (Path group = own; group != null && group.startsWith(mount); group = group.getParent()) {
            long limit = number(KernelFiles.text(group.resolve(controller.limitFile())), UNLIMITED);
            if (limit < UNLIMITED) {
                long used = number(KernelFiles.text(group.resolve(controller.usageFile())), 0);
                String statistics = KernelFiles.text(group.resolve("memory.stat"));
                long reclaimable = field(statistics, controller.statisticPrefix() + "inactive_file ", 0)
                        + field(statistics, controller.statisticPrefix() + "active_file ", 0);
                requireRoom(
                        bytes,
                        Math.max(0, limit - used + reclaimable),
                        "the cgroup " + group + ", whose limit is " + limit + " bytes,");
            }
        }
    }

    private void requireRoom(long bytes, long room, String place) {
        unreadBytes = Math.min(unreadBytes, (room - bytes) / AMPLE);
        if (bytes > room) {
            throw new LimitExceededException(
                    "cannot allocate " + bytes + " bytes: " + place + " has room for " + room + " bytes");
        }
    }

    private static long field(String table, String key, long absent) {
        for (String line : table.split("\n", -1)) {
            if (line.startsWith(key)) {
                return number(line.substring(key.length()).strip(), absent);
            }
        }
        return absent;
    }

    private static long number(String text, long absent) {
        int digits = 0;
        while (digits < text.length() && Character.isDigit(text.charAt(digits))) {
            digits++;
        }
        return digits == 0 ? absent : Long.parseLong(text, 0, digits, 10);
    }
}
