package dev.yonder;

import dev.yonder.data.DataType;
import dev.yonder.internal.protocol.tagged.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a tagged message beside its content.
 *
 * @param rank the sender's rank in the team
 * @param tag the tag that it was sent with
 * @param bytes its length
 */
public record Received(int rank, int tag, long bytes) {
    /**
     * {@return the message's length in elements of a type}
     *
     * @throws IllegalArgumentException if it ends within an element
     */
    public long count(DataType type) {
        return type.elementsIn(bytes);
    }

    static Received of(Envelope envelope) {
        return new Received(envelope.rank(), envelope.tag(), envelope.bytes());
    }

    /** Remembers recent results, so that a loop over a few kinds of message allocates nothing. */
    static final class Reader implements Envelope.Reader<Received> {
        private static final int RECENT = 16;

        /** The records are immutable, so threads may race for a slot. */
        private final @Nullable Received[] recent = new Received[RECENT];

        @Override
        public Received read(int rank, int tag, long bytes) {
            int slot = rank + tag & RECENT - 1;
            Received known = recent[slot];
            if (known == null || known.rank != rank || known.tag != tag || known.bytes != bytes) {
                known = new Received(rank, tag, bytes);
                recent[slot] = known;
            }
            return known;
        }
    }
}
