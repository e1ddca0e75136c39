package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.internal.platform.InheritedSocket;
import java.io.IOException;

/** A pipe over the socket that a launcher names in {@code PMI_FD}. */
public record InheritedPipe(InheritedSocket socket) implements Pipe {
    @Override
    public int read(byte[] into) throws IOException {
        return socket.read(into);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        socket.write(bytes);
    }

    @Override
    public void close() {
        socket.shutdown();
    }
}
