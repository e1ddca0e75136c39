package dev.yonder.internal.transport.tcp;

/** The last byte of a handshake, which the acceptor sends once both ends have proved the secret. */
final class HandshakeReply {
    /** The connection carries the streams from here on, or the ending that it brought has been noted. */
    static final byte ACCEPTED = 1;

    /** Another connection of the pair is being made, is open or is still being drained. */
    static final byte AGAIN = 2;

    /** The acceptor holds the dialer for dead. */
    static final byte GIVEN_UP = 3;

    private HandshakeReply() {}
}
