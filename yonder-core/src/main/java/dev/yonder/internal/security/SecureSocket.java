package dev.yonder.internal.security;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/**
 * A blocking connection whose other end has proved a secret to a {@link SocketHandshake}. One thread may read while another
 * writes. Anyone on the way can cut a connection, so a protocol must mark its own end and take any other for a failure.
 *
 * @param socket for options and addresses only
 */
public record SecureSocket(Socket socket, InputStream input, OutputStream output) implements Closeable {
    /** Never waits, as closing TLS would for a writer that is stuck. It ends a read or a write that is under way. */
    @Override
    public void close() throws IOException {
        socket.close();
    }
}
