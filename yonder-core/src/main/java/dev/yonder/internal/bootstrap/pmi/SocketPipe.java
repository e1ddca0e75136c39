package dev.yonder.internal.bootstrap.pmi;

import java.io.IOException;
import java.net.Socket;

/** A pipe over a connected socket. */
public record SocketPipe(Socket socket) implements Pipe {
    @Override
    public int read(byte[] into) throws IOException {
        return socket.getInputStream().read(into);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
