package dev.yonder.internal.protocol.active;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.protocol.active.HeldMessages.Hold;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The message that the handler thread is handling. One object serves all of a rank's messages. */
public final class Invocation {
    private final RemoteCalls calls;
    private final PayloadViews views = new PayloadViews();
    private @Nullable Delivery delivery;
    private boolean replied;

    Invocation(RemoteCalls calls) {
        this.calls = calls;
    }

    /**
     * Runs the handler for a delivery, and makes sure that a caller gets exactly one reply. Gives the handler's
     * exception if there is no caller to send it to, and null otherwise.
     */
    @Nullable
    Throwable run(Delivery next) {
        delivery = next;
        replied = false;
        try {
            HandlerEndpoint.Body rest = next.hold == null ? null : next.hold.rest();
            next.hold = null;
            HandlerEndpoint.Body body = rest == null ? next.endpoint.body() : rest;
            body.handle();
            if (awaitsReply()) {
                reply(MemorySegment.NULL);
            }
            return null;
        } catch (Throwable failure) {
            if (!awaitsReply()) {
                return failure;
            }
            calls.replyWithFailure(next, failure);
            return null;
        } finally {
            delivery = null;
        }
    }

    /** Invalidates the payload segments that handlers were given. This must happen before their memory is reused. */
    void revokePayloads() {
        views.revoke();
    }

    /**
     * Defers the rest of this message's handling, and its sender's later messages, until an operation is over. The
     * payload is no longer valid by then.
     */
    public void holdUntil(Completion<?> until, HandlerEndpoint.Body rest) {
        current().hold = new Hold(until, rest);
    }

    public HandlerEndpoint endpoint() {
        return current().endpoint;
    }

    /** The sender's rank in the endpoint's team. */
    public int source() {
        Delivery message = current();
        return message.endpoint.members().teamRank(message.peer.rank());
    }

    /** The sender's rank in the job. */
    int sender() {
        return current().peer.rank();
    }

    public MemorySegment payload() {
        Delivery message = current();
        Buffer buffer = message.buffer;
        if (buffer != null) {
            return views.of(buffer.chunk(), buffer.offset(), message.bytes);
        }
        MemorySegment fetched = message.room == null
                ? MemorySegment.NULL
                : message.room.payload().memory();
        return views.of(fetched, 0, fetched.byteSize());
    }

    public boolean awaitsReply() {
        return current().callId != Delivery.NO_CALL && !replied;
    }

    public void reply(MemorySegment payload) {
        checkAwaitsReply();
        calls.reply(current(), payload);
        replied = true;
    }

    /** Hands the duty to reply to an object that outlasts the handler's call. */
    public DeferredReply defer() {
        checkAwaitsReply();
        DeferredReply reply = calls.defer(current());
        replied = true;
        return reply;
    }

    private void checkAwaitsReply() {
        if (!awaitsReply()) {
            throw new IllegalStateException(
                    replied
                            ? "this message has had its one reply"
                            : "nobody awaits a reply to this message: it came by send, not by call");
        }
    }

    private Delivery current() {
        Delivery message = delivery;
        if (message == null || !HandlerThread.isCurrent()) {
            throw new IllegalStateException("a message can be used only by its handler, during the call");
        }
        return message;
    }
}
