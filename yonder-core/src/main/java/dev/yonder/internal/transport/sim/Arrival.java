package dev.yonder.internal.transport.sim;

/** What has reached a rank and waits for its next poll. */
@SuppressWarnings("ArrayRecordComponent") // The array is handed on, and never compared.
record Arrival(int from, Kind kind, byte[] bytes) {
    enum Kind {
        /** Bytes for the receiver to copy. */
        BYTES,
        /** Bytes that go straight to their place if the receiver names one, as a socket's can. */
        PLACEABLE_BYTES,
        END,
        DEATH,
        /** The connection broke, or the sender gave this rank up, while both may live. */
        BREAK
    }
}
