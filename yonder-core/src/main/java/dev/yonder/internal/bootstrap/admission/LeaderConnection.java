package dev.yonder.internal.bootstrap.admission;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Whole messages between the leader of some newcomers and that of a job's members. No call waits. Thread-safe. */
public abstract class LeaderConnection implements AutoCloseable {
    private final Queue<byte[]> inbox = new ConcurrentLinkedQueue<>();
    private volatile Runnable alarm = () -> {};
    private volatile @Nullable RuntimeException refusal;
    private volatile boolean ended;

    /** What is sent on a line that has ended is dropped. */
    public abstract void send(byte[] message);

    /** Ends the line at both ends, and may drop what has not left. Can be repeated. */
    @Override
    public abstract void close();

    /** Why no message has come so far, for a user whose time is up. */
    public String describe() {
        return "no team has called admit";
    }

    /** Has an action run after each later change of {@link #hasNews}, on any thread and with no lock. */
    public final void onNews(Runnable action) {
        alarm = action;
    }

    /** Whether a message has come, or none will. */
    public final boolean hasNews() {
        return ended || !inbox.isEmpty();
    }

    public final boolean hasEnded() {
        return ended;
    }

    /** Gives the next message, or null if there is none. It throws if the line ended for a cause that would recur. */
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
