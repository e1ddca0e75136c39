package dev.yonder.internal.platform;

import java.util.concurrent.locks.LockSupport;

/** Ends this process without cutting short a shutdown hook that is saving the program's state. */
public final class OwnProcess {
    private OwnProcess() {}

    /** Whether the shutdown hooks have begun. */
    public static boolean isShuttingDown() {
        try {
            // The call throws once shutdown has begun. Before that it removes nothing, since a running thread is not a
            // registered hook.
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException begun) {
            return true;
        }
    }

    /**
     * Halts at once, unless shutdown hooks are running. They get the grace period, and the JVM exits as soon as they
     * have ended.
     */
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
