package dev.yonder.internal.platform;

import java.nio.file.Path;

/**
 * Where a {@link MemoryFile} is open. Process ids and descriptors get reused, so the token, which is part of the file's
 * name, says whether they still lead to the same file.
 */
public record MemoryFileHandle(long process, long descriptor, long token, long bytes) {
    /** Reads what {@link #text} wrote. */
    public static MemoryFileHandle parse(String text) {
        String[] fields = text.split(":", -1);
        if (fields.length != 4) {
            throw new IllegalArgumentException("'" + text + "' is not a handle of shared memory");
        }
        return new MemoryFileHandle(
                Long.parseLong(fields[0]),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]));
    }

    static String fileName(long token) {
        return "yonder-" + Long.toHexString(token);
    }

    public String text() {
        return process + ":" + descriptor + ":" + token + ":" + bytes;
    }

    /** Whether the process still has the file open. A stopped process does; one that has exited, even a zombie, not. */
    public boolean isHeld() {
        return KernelFiles.target(path()).equals("/memfd:" + fileName(token) + " (deleted)");
    }

    Path path() {
        return Path.of("/proc/" + process + "/fd/" + descriptor);
    }
}
