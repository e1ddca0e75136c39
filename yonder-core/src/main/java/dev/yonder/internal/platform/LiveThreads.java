package dev.yonder.internal.platform;

import java.util.Arrays;
import java.util.List;

/** The platform threads of this process. Unlike {@code getAllStackTraces}, listing them stops none. */
public final class LiveThreads {
    private LiveThreads() {}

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
