package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Outgoing;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.window.part.Fault;
import org.jspecify.annotations.Nullable;

/**
 * An operation that a route sends to its target. It completes when all its frames are written and all its answers have
 * arrived, and fails with the first failure of any fragment. Guarded by the engine lock.
 *
 * @param <T> the result
 */
abstract class RemoteOperation<T extends @Nullable Object> extends Completion<T> implements Outgoing {
    final Route route;
    long id;

    /** The bytes of the route's answer budget that this operation holds. */
    private long reserved;

    private boolean written;
    private boolean abandoned;
    private boolean onDevice;
    private @Nullable RuntimeException fault;

    RemoteOperation(Route route) {
        this.route = route;
    }

    /** Packs the frames that there is room for, and tells whether it has packed its last. */
    abstract boolean write();

    /** The call in words, such as "a flush". */
    abstract String call();

    /** Takes an answer. */
    void take(Frame answer) {}

    /** Where bulk data goes, or null to drop it. */
    @Nullable
    Loan destination() {
        return null;
    }

    /** Stops using the caller's buffers. */
    void recall() {}

    /** Runs once, just before the operation completes. */
    void ending(@Nullable RuntimeException failure) {}

    /** Begins a frame that requests an answer. Returns null if the link or the answer budget has no room. */
    final @Nullable FrameWriter ask(int type, int words, int payloadBytes) {
        FrameWriter frame = route.mayAsk() ? route.begin(type, words, payloadBytes) : null;
        return frame == null ? null : frame.word(id);
    }

    /** Charges the route's answer budget for a request that has just been packed. */
    final void asked(long answerBytes) {
        reserved += route.reserve(answerBytes);
    }

    /** Records that the operation has been posted to a NIC. */
    final void askedDevice() {
        onDevice = true;
        asked(0);
    }

    /**
     * Whether a NIC may still use the buffers. If so, the operation cannot fail until the NIC reports, even if the
     * target has died.
     */
    final boolean isOnDevice() {
        return onDevice;
    }

    final void deviceAnswered(boolean reached) {
        onDevice = false;
        if (!reached) {
            recordFailure(route.lost(this));
        }
        countAnswer();
    }

    @Override
    public final boolean writeTo(Peer peer) {
        try {
            return abandoned || write();
        } catch (IllegalStateException arenaClosed) {
            recordFailure(arenaClosed);
            return true;
        }
    }

    @Override
    public final void written() {
        written = true;
        endIfDone();
    }

    final boolean isWritten() {
        return written;
    }

    final void answered(Frame answer) {
        try {
            if (!abandoned) {
                take(answer);
            }
        } catch (IllegalStateException arenaClosed) {
            recordFailure(arenaClosed);
        }
        countAnswer();
    }

    final void refused(Fault refusal) {
        recordFailure(refusal.exception("rank " + route.rank() + " refused " + refusedCall()));
        countAnswer();
    }

    /** Names the call that the target refused, for the error message. */
    String refusedCall() {
        return call();
    }

    final void recordFailure(RuntimeException cause) {
        if (fault == null) {
            fault = cause;
        }
    }

    private void countAnswer() {
        reserved -= route.giveBack(reserved);
        endIfDone();
    }

    private void endIfDone() {
        if (written && reserved == 0) {
            finish(fault);
        }
    }

    /** Whether any of its frames has been packed. */
    boolean hasBegun() {
        return written;
    }

    /** Abandons the operation if nothing of it has been sent, and returns whether it did. */
    final boolean withdraw() {
        boolean harmless = !hasBegun() && !isOver();
        if (harmless) {
            abandon();
        }
        return harmless;
    }

    /**
     * Releases the buffers because the caller has stopped waiting. Outstanding answers are still counted when they
     * arrive.
     */
    final void abandon() {
        abandoned = true;
        recall();
    }

    /** Fails the operation at once, because no answer will arrive. */
    void cut(RuntimeException cause) {
        abandon();
        finish(cause);
    }

    private void finish(@Nullable RuntimeException failure) {
        if (!isOver()) {
            ending(failure);
            route.forget(this);
            end(failure);
        }
    }

    @Override
    public final String describe() {
        return call() + " on rank " + route.rank() + "'s part of a window";
    }

    @Override
    public Need need() {
        return Need.TRANSFER;
    }

    @Override
    public final int awaitedRank() {
        return route.peer().rank();
    }
}
