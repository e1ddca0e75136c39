package dev.yonder.internal.message;

import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.Holds.Hold;
import dev.yonder.internal.message.Offer.Descriptor;
import org.jspecify.annotations.Nullable;

/** An arrived active message that waits for the handler thread. Reused. */
final class Delivery {
    static final long NO_CALL = 0;

    Peer peer;
    Endpoint endpoint;
    long callId;
    int cost;
    /** An eager payload. */
    @Nullable
    Buffer buffer;

    int bytes;

    /** A payload that is still with its sender. */
    @Nullable
    Descriptor offered;
    /** That payload, once fetched. */
    @Nullable
    Loan fetched;

    /** Set if its handling has been put off. */
    @Nullable
    Hold hold;

    @Nullable
    Delivery next;

    Delivery(Peer peer, Endpoint endpoint) {
        this.peer = peer;
        this.endpoint = endpoint;
    }
}
