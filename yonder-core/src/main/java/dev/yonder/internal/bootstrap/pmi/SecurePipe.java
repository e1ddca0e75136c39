package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.internal.security.SecureSocket;
import dev.yonder.internal.security.SocketHandshake;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/**
 * An authenticated connection from a rank to a rendezvous, which may cross the network. The rank sends its number
 * first.
 */
public record SecurePipe(SecureSocket connection, int rank) implements Pipe {
    public static SecurePipe dial(SocketHandshake handshake, Socket socket, int rank) throws IOException {
        SecurePipe pipe = new SecurePipe(handshake.dial(socket), rank);
        pipe.write(ByteBuffer.allocate(Integer.BYTES).putInt(rank).array());
        return pipe;
    }

    public static SecurePipe accept(SocketHandshake handshake, Socket socket) throws IOException {
        SecureSocket connection = handshake.accept(socket);
        return new SecurePipe(connection, new DataInputStream(connection.input()).readInt());
    }

    @Override
    public int read(byte[] into) throws IOException {
        return connection.input().read(into);
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        connection.output().write(bytes);
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
