package dev.yonder.internal.channel;

/** The thread that runs a rank's handlers. A class of its own makes the test for "in a handler" one comparison. */
public final class HandlerThread extends Thread {
    public HandlerThread(int rank, Runnable body) {
        super(body, "yonder-handlers-" + rank);
        setDaemon(true);
    }

    public static boolean isCurrent() {
        return Thread.currentThread() instanceof HandlerThread;
    }

    /** Refuses a call that could wait, whether or not it would on this transport. */
    public static void refuse(String call) {
        if (isCurrent()) {
            throw refusal(call);
        }
    }

    private static IllegalStateException refusal(String call) {
        return new IllegalStateException(
                call + " could wait, so a handler may not call it; hand the work to another thread");
    }
}
