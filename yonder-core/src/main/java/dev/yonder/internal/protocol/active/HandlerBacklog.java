package dev.yonder.internal.protocol.active;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.settings.Setting;

/**
 * The bytes that handlers have sent and that still wait for room at their targets. A handler cannot block, so once the
 * backlog reaches an eighth of its limit, the rank's other threads block in their sends instead. From half of the
 * limit, {@link ForwardingBackpressure} slows the remote senders too. If the backlog still exceeds the limit, the job
 * fails.
 */
final class HandlerBacklog implements Wait {
    private static final int HOLDING_SHARE = 8;

    /** What the objects of one waiting request take, roughly. */
    private static final int REQUEST_BYTES = 256;

    private final Engine engine;
    private final long mostBytes;
    private long copiedBytes;
    private long waitersBytes;
    private long borrowedBytes;
    private volatile boolean holding;

    HandlerBacklog(Engine engine) {
        this.engine = engine;
        this.mostBytes = engine.settings().number(Setting.BACKLOG_BYTES);
    }

    /** Notes that a handler's message was queued, with a copy of this size beside its frame. Under the engine lock. */
    void grew(long copyBytes) {
        copiedBytes += copyBytes;
        if (bytes() > mostBytes / HOLDING_SHARE) {
            holding = true;
        }
        if (bytes() > mostBytes) {
            LimitExceededException overflow = new LimitExceededException("the handlers of rank " + engine.rank()
                    + " have sent " + bytes() + " bytes that their targets have no room for yet, which is more than "
                    + engine.settings().describe(Setting.BACKLOG_BYTES));
            engine.fail(overflow);
            throw overflow;
        }
    }

    void shrank(long copyBytes) {
        copiedBytes -= copyBytes;
    }

    /**
     * Excludes the queued message of a thread that blocks until it has left, since no handler sent it. Under the engine
     * lock.
     */
    void leaveOut(long queuedBytes, QueuedSend queued) {
        waitersBytes += queuedBytes;
        queued.whenOver(() -> waitersBytes -= queuedBytes);
    }

    /** Notes a handler's asynchronous send, which counts only towards slowing senders. Under the engine lock. */
    void borrow(long bytes, Completion<?> send) {
        borrowedBytes += bytes + REQUEST_BYTES;
        send.whenOver(() -> borrowedBytes -= bytes + REQUEST_BYTES);
    }

    /** Whether the backlog is long enough to hold remote senders back. Under the engine lock. */
    boolean slowsSenders() {
        return bytes() + borrowedBytes > mostBytes / 2;
    }

    /** Waits while the backlog is long. With no lock. */
    void holdBack() {
        if (holding) {
            engine.waiting().await(this);
        }
    }

    private long bytes() {
        return engine.queuedBytes(Traffic.HANDLER) - waitersBytes + copiedBytes;
    }

    @Override
    public boolean isOver() {
        return engine.locked(() -> {
            holding = bytes() > mostBytes / HOLDING_SHARE;
            return !holding;
        });
    }

    @Override
    public String describe() {
        return "the " + bytes() + " bytes that its handlers sent to drain ("
                + engine.settings().describe(Setting.BACKLOG_BYTES) + ")";
    }
}
