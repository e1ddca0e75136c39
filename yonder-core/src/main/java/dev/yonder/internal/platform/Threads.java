package dev.yonder.internal.platform;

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
}
