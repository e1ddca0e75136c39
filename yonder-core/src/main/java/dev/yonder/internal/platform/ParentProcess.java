package dev.yonder.internal.platform;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Watches for the end of this process's parent, and needs no descriptor for that. {@code ProcessHandle.onExit} reads
 * /proc, and takes a file that it cannot open for a process that has ended.
 */
public final class ParentProcess {
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private ParentProcess() {}

    /** Runs an action once the kernel has given this process another parent. */
    public static void onExit(Runnable action) {
        long parent = SystemCall.GETPPID.require();
        ServiceThread.start("yonder-parent", () -> {
            while (isParent(parent)) {
                LockSupport.parkNanos(PERIOD_NANOS);
            }
            action.run();
        });
    }

    private static boolean isParent(long process) {
        try {
            return SystemCall.GETPPID.require() == process;
        } catch (OutOfMemoryError heapIsFull) {
            // The thread that filled the heap reports the error, which says nothing about the parent.
            return true;
        }
    }
}
