import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** A polled socket on loopback. Arrays pass through direct buffers, and native memory is used where it lies. */
final class SocketWire extends Wire {
    private static final int PIECE = 256 << 10;

    private final SocketChannel channel = connect();
    private final ByteBuffer outgoing = ByteBuffer.allocateDirect(PIECE);
    private final ByteBuffer incoming = ByteBuffer.allocateDirect(PIECE);
    private final long outgoingAddress = MemorySegment.ofBuffer(outgoing).address();
    private final long incomingAddress = MemorySegment.ofBuffer(incoming).address();

    SocketWire() throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        outgoing.limit(0);
    }

    private static SocketChannel connect() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        long port = map("port", Integer.BYTES).address();
        if (RANK == 0) {
            try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0))) {
                UNSAFE.putIntVolatile(null, port, server.socket().getLocalPort());
                return server.accept();
            }
        }
        while (UNSAFE.getIntVolatile(null, port) == 0) {
            Thread.yield();
        }
        return SocketChannel.open(new InetSocketAddress(loopback, UNSAFE.getInt(port)));
    }

    @Override
    int write(Object base, long offset, int bytes) {
        if (base != null && !outgoing.hasRemaining()) {
            outgoing.clear().limit(Math.min(bytes, PIECE));
            UNSAFE.copyMemory(base, offset, null, outgoingAddress, outgoing.limit());
        }
        try {
            return channel.write(base == null ? view(offset, bytes) : outgoing);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    int read(Object base, long offset, int bytes) {
        try {
            int count = channel.read(
                    base == null ? view(offset, bytes) : incoming.clear().limit(Math.min(bytes, PIECE)));
            if (count < 0) {
                throw new EOFException("the other rank has ended");
            }
            if (base != null) {
                UNSAFE.copyMemory(null, incomingAddress, base, offset, count);
            }
            return count;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ByteBuffer view(long address, int bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes).asByteBuffer();
    }
}
