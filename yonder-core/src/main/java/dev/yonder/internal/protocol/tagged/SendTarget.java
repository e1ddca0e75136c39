package dev.yonder.internal.protocol.tagged;

import dev.yonder.internal.channel.EagerSend;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.rendezvous.Offer;
import java.lang.foreign.MemorySegment;

/** Where a tagged message goes, for a sender whose payload is not in host memory yet. Under the engine lock. */
public record SendTarget(Peer peer, long header) {
    public int context() {
        return Frame.high(header);
    }

    public String describe() {
        return "a message with tag " + Frame.low(header);
    }

    /** Packs a small message if there is room now. */
    public boolean trySend(MemorySegment payload) {
        return EagerSend.tryNow(peer, Traffic.TAGGED, TaggedFrames.EAGER, header, payload);
    }

    /** Announces a large message, which has no address that the receiver could read. */
    public void announce(long offerId, long bytes) {
        peer.force(Traffic.TAGGED, TaggedFrames.LARGE, 1 + Offer.WORDS, 0)
                .word(header)
                .word(offerId)
                .word(0)
                .word(bytes)
                .send();
    }
}
