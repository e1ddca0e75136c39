package dev.yonder.cli.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.LocalBuffer;
import dev.yonder.cli.bench.LargeTransfers.Transfer;
import dev.yonder.data.Op;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** What the machine does with no library in the way: the yardsticks of {@link LargeTransfers}. */
final class Baselines {
    private Baselines() {}

    private static long valueOfRankOne(Fixture fixture, long value) {
        return fixture.job().allReduceLong(Op.SUM, fixture.isOrigin() ? 0 : value);
    }

    /** Rank 0 copies from its own pool. */
    static final class LocalCopy extends Transfer {
        LocalCopy(Fixture fixture, int bytes) {
            super(
                    fixture,
                    LocalBuffer.allocate(fixture.job(), fixture.isOrigin() ? bytes : 0)
                            .memory(),
                    bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                sink.copyFrom(source);
            }
        }
    }

    /** One call of process_vm_readv. */
    static final class CrossMemory extends Transfer {
        private final @Nullable MethodHandle readv = link();
        private final int process;
        private final MemorySegment local;
        private final MemorySegment remote;

        CrossMemory(Fixture fixture, int bytes) {
            super(fixture, LargeTransfers.sourceAtTarget(fixture, bytes), bytes);
            process = (int) valueOfRankOne(fixture, ProcessHandle.current().pid());
            local = Arena.global().allocateFrom(JAVA_LONG, sink.address(), bytes);
            remote = Arena.global().allocateFrom(JAVA_LONG, valueOfRankOne(fixture, source.address()), bytes);
        }

        @SuppressWarnings("restricted") // The launcher enables native access.
        private static @Nullable MethodHandle link() {
            Linker linker = Linker.nativeLinker();
            FunctionDescriptor type =
                    FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG);
            return linker.defaultLookup()
                    .find("process_vm_readv")
                    .map(symbol -> linker.downcallHandle(symbol, type))
                    .orElse(null);
        }

        @Override
        public boolean worksHere() {
            return fixture.job().allReduceLong(Op.MIN, !fixture.isOrigin() || read() ? 1 : 0) == 1;
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                if (!read()) {
                    throw new IllegalStateException("process_vm_readv has stopped working");
                }
            }
        }

        private boolean read() {
            try {
                return readv != null && (long) readv.invokeExact(process, local, 1L, remote, 1L, 0L) == sink.byteSize();
            } catch (Throwable e) {
                throw new IllegalStateException("process_vm_readv could not be called", e);
            }
        }
    }

    /** Rank 0 asks with one byte, and rank 1 answers, on a blocking loopback socket. */
    static final class Socket extends Transfer {
        private final SocketChannel channel;
        private final ByteBuffer question = ByteBuffer.allocateDirect(1);

        Socket(Fixture fixture, int bytes) {
            super(fixture, LargeTransfers.sourceAtTarget(fixture, bytes), bytes);
            InetAddress loopback = InetAddress.getLoopbackAddress();
            try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0))) {
                int port = (int) valueOfRankOne(fixture, server.socket().getLocalPort());
                channel = fixture.isOrigin()
                        ? SocketChannel.open(new InetSocketAddress(loopback, port))
                        : server.accept();
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void run(int steps) {
            try {
                for (int i = 0; i < steps; i++) {
                    if (fixture.isOrigin()) {
                        write(question.clear());
                        read(sink.asByteBuffer());
                    } else {
                        read(question.clear());
                        write(source.asByteBuffer());
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void write(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        }

        private void read(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                if (channel.read(bytes) < 0) {
                    throw new EOFException("the other rank has closed the bare socket");
                }
            }
        }
    }
}
