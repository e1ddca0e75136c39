package dev.yonder.internal.bootstrap.admission;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Carries whole messages between the leader of a group of newcomers and the leader of a job's members. No call waits.
 * Thread-safe.
 */
public abstract class LeaderConnection implements AutoCloseable {
    private final Queue<byte[]> inbox = new ConcurrentLinkedQueue<>();
    private volatile Runnable alarm = () -> {};
    private volatile @Nullable RuntimeException refusal;
    private volatile boolean ended;

    /** Queues a message. It is dropped if the connection has ended. */
    public abstract void send(byte[] message);

    /** Ends the connection at both ends, and may drop messages that have not been sent yet. Can be repeated. */
    @Override
    public abstract void close();

    /** Explains why no message has arrived so far, for the message of a timeout. */
    public String describe() {
        return "no team has called admit";
    }

    /** Sets an action that runs after each later change of {@link #hasNews}, on any thread and with no lock held. */
    public final void onNews(Runnable action) {
        alarm = action;
    }

    /** Whether a message is waiting or the connection has ended. */
    public final boolean hasNews() {
        return ended || !inbox.isEmpty();
    }

    public final boolean hasEnded() {
        return ended;
    }

    /**
     * Returns the next message, or null if there is none. It throws if the connection ended for a reason that a retry
     * would meet again.
     */
    public final byte @Nullable [] poll() {
        RuntimeException cause = refusal;
        if (cause != null) {
            throw cause;
        }
        return inbox.poll();
    }

    protected final void arrived(byte[] message) {
        inbox.add(message);
        alarm.run();
    }

    protected final void ended(@Nullable RuntimeException lastingCause) {
        refusal = lastingCause;
        ended = true;
        alarm.run();
    }
}
