package dev.yonder.internal.platform;

import java.util.Arrays;
import java.util.List;

/** Lists and joins threads. */
public final class Threads {
    private Threads() {}

    /** Waits for a thread that has been told to end. An interrupt does not end this wait, and is kept. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Lists the platform threads of this process. Unlike {@code getAllStackTraces}, it stops none of them. */
    public static List<Thread> all() {
        // A virtual thread's group lists no threads, but has the same root.
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 2 * root.activeCount() + 1; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }
}
