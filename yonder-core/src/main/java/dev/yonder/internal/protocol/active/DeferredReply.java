package dev.yonder.internal.protocol.active;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.Loan;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** The answer to a call whose handler has returned. Any thread gives it, once. */
public final class DeferredReply {
    private final Engine engine;
    private final RemoteCalls calls;
    private final Delivery request;
    private final AtomicBoolean given = new AtomicBoolean();

    /** Copies the request, because {@link Delivery} objects are reused. The copy holds no credit. */
    DeferredReply(Engine engine, RemoteCalls calls, Delivery call) {
        this.engine = engine;
        this.calls = calls;
        this.request = new Delivery(call.peer, call.endpoint);
        request.callId = call.callId;
    }

    public void reply(MemorySegment payload) {
        Loan.checkReadable(payload);
        if (take()) {
            try {
                calls.reply(request, payload);
            } catch (RuntimeException | Error e) {
                calls.replyWithFailure(request, e);
                throw e;
            }
        }
    }

    public void fail(Throwable failure) {
        if (take()) {
            calls.replyWithFailure(request, failure);
        }
    }

    /**
     * Claims the one reply, and tells whether it can still be sent. Once the links are closing, every caller has left.
     */
    private boolean take() {
        if (!given.compareAndSet(false, true)) {
            throw new IllegalStateException("this message has had its one reply");
        }
        return !engine.locked(engine::isFinishing);
    }
}
