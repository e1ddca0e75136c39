package dev.yonder;

import dev.yonder.internal.protocol.active.DeferredReply;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * The reply that a handler {@linkplain Message#replyLater left for later}. Any thread may give it, once; a second throws {@link
 * IllegalStateException}. No method waits. The caller waits until it is given or this rank dies, and {@link Team#quiesce} does
 * not wait for it.
 */
public final class PendingReply {
    private final DeferredReply reply;

    PendingReply(DeferredReply reply) {
        this.reply = reply;
    }

    /** Answers the caller with a copy of the payload. */
    public void reply(MemorySegment payload) {
        reply.reply(payload);
    }

    /** Has the caller throw a {@link dev.yonder.error.HandlerException} that quotes the failure. */
    public void fail(Throwable failure) {
        reply.fail(Objects.requireNonNull(failure, "failure"));
    }
}
