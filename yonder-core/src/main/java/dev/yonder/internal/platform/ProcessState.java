package dev.yonder.internal.platform;

import java.nio.file.Files;
import java.nio.file.Path;

/** Whether another process can run, as /proc tells it. */
public enum ProcessState {
    LIVE,
    /** By a signal or a debugger. */
    STOPPED,
    ENDED;

    /** Whether a process has ended and been reaped. This needs no file descriptor. */
    static boolean isGone(long process) {
        return Files.notExists(Path.of("/proc", Long.toString(process)));
    }

    public static ProcessState of(long process) {
        String line = KernelFiles.text(Path.of("/proc", Long.toString(process), "stat"));
        // The state follows the command's name, which is in brackets and may hold any character.
        int name = line.lastIndexOf(") ");
        if (name < 0) {
            // The file is also unreadable while this process has no descriptor to spare.
            return isGone(process) ? ENDED : LIVE;
        }
        return switch (line.charAt(name + 2)) {
            case 'T', 't' -> STOPPED;
            case 'X', 'Z' -> ENDED;
            default -> LIVE;
        };
    }
}
