package dev.yonder.internal.platform;

import java.nio.file.Files;
import java.nio.file.Path;

/** Whether another process can run, as /proc tells it. */
public enum ProcessState {
    LIVE,
    /** By a signal or a debugger. */
    STOPPED,
    ENDED;

    /** Whether a process has ended and been reaped. Unlike {@link #of}, this is right with no file descriptors left. */
    public static boolean isGone(long process) {
        return Files.notExists(Path.of("/proc", Long.toString(process)));
    }

    public static ProcessState of(long process) {
        String line = KernelFiles.text(Path.of("/proc", Long.toString(process), "stat"));
        // The state follows the command's name, which is in brackets and may hold any character.
        int name = line.lastIndexOf(") ");
        return switch (name < 0 ? 'X' : line.charAt(name + 2)) {
            case 'T', 't' -> STOPPED;
            case 'X', 'Z' -> ENDED;
            default -> LIVE;
        };
    }
}
