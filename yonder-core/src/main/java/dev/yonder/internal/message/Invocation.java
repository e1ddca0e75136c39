package dev.yonder.internal.message;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.message.Holds.Hold;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The message that the handler thread is handling. One object serves all of a rank's messages. */
public final class Invocation {
    private final Calls calls;
    private @Nullable Delivery delivery;
    private boolean replied;

    Invocation(Calls calls) {
        this.calls = calls;
    }

    /** Runs the handler, and sees that a caller gets exactly one answer. Gives a failure that no caller will hear of. */
    @Nullable
    Throwable run(Delivery next) {
        delivery = next;
        replied = false;
        try {
            Endpoint.Body rest = next.hold == null ? null : next.hold.rest();
            next.hold = null;
            (rest == null ? next.endpoint.body() : rest).handle();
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

    /**
     * Puts off the rest of this message's handling, and its sender's later messages, until something is over. The payload
     * does not last until then.
     */
    public void holdUntil(Completion<?> until, Endpoint.Body rest) {
        current().hold = new Hold(until, rest);
    }

    public Endpoint endpoint() {
        return current().endpoint;
    }

    /** The sender's rank in the endpoint's team. */
    public int source() {
        Delivery message = current();
        return message.endpoint.members().teamRank(message.peer.rank());
    }

    public MemorySegment payload() {
        Delivery message = current();
        Buffer buffer = message.buffer;
        return buffer != null
                ? Segments.known(buffer.chunk())
                        .asSlice(buffer.offset() + (long) message.index * message.bytes, message.bytes)
                : Objects.requireNonNull(message.fetched).memory();
    }

    public boolean awaitsReply() {
        return current().callId != Delivery.NO_CALL && !replied;
    }

    public void reply(MemorySegment payload) {
        if (!awaitsReply()) {
            throw new IllegalStateException(
                    replied
                            ? "this message has had its one reply"
                            : "nobody awaits a reply to this message: it came by send, not by call");
        }
        calls.reply(current(), payload);
        replied = true;
    }

    private Delivery current() {
        Delivery message = delivery;
        if (message == null || !HandlerThread.isCurrent()) {
            throw new IllegalStateException("a message can be used only by its handler, during the call");
        }
        return message;
    }
}
