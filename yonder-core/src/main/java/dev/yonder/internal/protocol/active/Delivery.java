package dev.yonder.internal.protocol.active;

import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.protocol.active.HeldMessages.Hold;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.Pull;
import org.jspecify.annotations.Nullable;

/** An arrived active message that waits for the handler thread. Reused. */
final class Delivery {
    static final long NO_CALL = 0;

    Peer peer;
    HandlerEndpoint endpoint;
    long callId;
    int cost;
    /** The pooled buffer with an eager or a prefetched payload. */
    @Nullable
    Buffer buffer;

    int bytes;

    /** A payload that is still with its sender. */
    @Nullable
    Descriptor offered;
    /** The fetching of an offered payload, once that has begun. */
    @Nullable
    Pull pull;

    /** The buffer of a payload that was too large to prefetch. */
    LargePayloadBuffers.@Nullable Room room;

    /** Set while the message's handling is deferred. */
    @Nullable
    Hold hold;

    @Nullable
    Delivery next;

    Delivery(Peer peer, HandlerEndpoint endpoint) {
        this.peer = peer;
        this.endpoint = endpoint;
    }
}
