package dev.yonder.internal.platform;

import java.util.concurrent.locks.LockSupport;

/** The end of this process, which must not cut short a shutdown hook that is saving the program's state. */
public final class OwnProcess {
    private OwnProcess() {}

    /** Whether the shutdown hooks have begun. */
    public static boolean isShuttingDown() {
        try {
            // This thread is no hook that waits to be started, so nothing is removed.
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException begun) {
            return true;
        }
    }

    /** Halts at once, unless shutdown hooks are running. Those get the grace, and the JVM ends as soon as they have. */
    public static void halt(int status, long graceNanos) {
        try {
            if (isShuttingDown()) {
                long start = System.nanoTime();
                for (long left = graceNanos; left > 0; left = graceNanos - (System.nanoTime() - start)) {
                    Thread.interrupted();
                    LockSupport.parkNanos(left);
                }
            }
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }
}
