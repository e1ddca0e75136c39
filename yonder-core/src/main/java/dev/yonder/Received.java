package dev.yonder;

import dev.yonder.internal.protocol.tagged.Envelope;

/**
 * What is known of a tagged message beside its content.
 *
 * @param rank the sender's rank in the team
 * @param tag the tag that it was sent with
 * @param bytes its length
 */
public record Received(int rank, int tag, long bytes) {
    static Received of(Envelope envelope) {
        return new Received(envelope.rank(), envelope.tag(), envelope.bytes());
    }
}
