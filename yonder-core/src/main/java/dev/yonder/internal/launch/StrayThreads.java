package dev.yonder.internal.launch;

import dev.yonder.internal.platform.OwnProcess;
import dev.yonder.internal.platform.ServiceThread;
import dev.yonder.internal.platform.Threads;
import java.time.Duration;
import java.util.List;

/** Names the threads that keep a rank's process, and so its launcher, alive after the job and after {@code main}. */
public final class StrayThreads implements Runnable {
    private static final String WATCHER = "yonder-stray-threads";

    /** The thread in which a JVM waits for the others once {@code main} has returned. */
    private static final String AFTER_MAIN = "DestroyJavaVM";

    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final int MOST_NAMED = 8;

    private final int rank;
    private final Thread leaver = Thread.currentThread();

    private StrayThreads(int rank) {
        this.rank = rank;
    }

    /** The thread that has left the job calls this. A process that leaves many jobs has one watcher. */
    public static void watch(int rank) {
        for (Thread thread : Threads.all()) {
            if (thread instanceof ServiceThread && thread.getName().equals(WATCHER)) {
                return;
            }
        }
        ServiceThread.start(WATCHER, new StrayThreads(rank));
    }

    @Override
    public void run() {
        try {
            leaver.join();
            do {
                Thread.sleep(PATIENCE);
            } while (!holders().contains(AFTER_MAIN));
        } catch (InterruptedException toldToEnd) {
            return;
        }
        List<String> names =
                holders().stream().filter(name -> !name.equals(AFTER_MAIN)).toList();
        if (!names.isEmpty() && !OwnProcess.isShuttingDown()) {
            System.getLogger("dev.yonder").log(System.Logger.Level.WARNING, describe(names));
        }
    }

    private String describe(List<String> names) {
        int more = names.size() - MOST_NAMED;
        return "rank " + rank + " has left the job and its main method has returned, but its process cannot end before"
                + " these threads do: " + String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
                + (more > 0 ? " and " + more + " more" : "") + ". Shut their executor down, or make them daemons";
    }

    private static List<String> holders() {
        return Threads.all().stream()
                .filter(thread -> !thread.isDaemon())
                .map(Thread::getName)
                .toList();
    }
}
