package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.security.Secret;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Carries the fixed-size messages of a handshake, and never reads past them into the stream that follows. */
final class HandshakeBuffer {
    private final SocketChannel channel;
    private ByteBuffer expected = ByteBuffer.allocate(Greeting.BYTES);

    HandshakeBuffer(SocketChannel channel) {
        this.channel = channel;
    }

    /** Reads what has arrived, and says whether the expected message, at first a greeting, is complete. */
    boolean receive() throws IOException {
        if (channel.read(expected) < 0) {
            throw new EOFException("it closed the connection during the handshake");
        }
        return !expected.hasRemaining();
    }

    /** Gives the complete message, and expects the next. */
    byte[] take(int nextBytes) {
        byte[] message = expected.array();
        expected = ByteBuffer.allocate(nextBytes);
        return message;
    }

    /** Sends at once: a new socket has room for a whole handshake, unless its other end is gone. */
    void send(byte[]... parts) throws EOFException {
        ByteBuffer message = ByteBuffer.allocate(Greeting.BYTES + Secret.PROOF_BYTES);
        for (byte[] part : parts) {
            message.put(part);
        }
        try {
            channel.write(message.flip());
        } catch (IOException e) {
            throw new EOFException(e.getMessage());
        }
        if (message.hasRemaining()) {
            throw new EOFException("the socket did not take the handshake");
        }
    }
}
