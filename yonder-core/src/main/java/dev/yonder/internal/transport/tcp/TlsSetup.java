package dev.yonder.internal.transport.tcp;

import dev.yonder.error.YonderException;
import dev.yonder.internal.security.ChannelBinding;
import dev.yonder.internal.security.TlsHandshake;
import dev.yonder.internal.security.TlsHandshake.Step;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * A connection during its TLS handshake, which follows the {@link HandshakeReply}. The lane's TLS thread computes each
 * step, then its output is written and the next input is read. Only the reads and writes hold the engine lock.
 */
final class TlsSetup implements SocketSelector.Handler {
    private static final int READ_BYTES = 8 << 10;

    private final Lane lane;
    private final TlsLane tls;
    private final TcpLink link;
    private final SelectionKey key;
    private final SocketChannel channel;
    private final InetSocketAddress peerListener;
    private final TlsHandshake handshake;
    private final HostProbe watch;

    /** Null while the worker has the handshake. */
    private @Nullable Step step;

    private long stepNanos;

    TlsSetup(Lane lane, TcpLink link, SelectionKey key, InetSocketAddress peerListener, ChannelBinding binding) {
        this.lane = lane;
        this.link = link;
        this.key = key;
        this.peerListener = peerListener;
        tls = lane.tls();
        channel = (SocketChannel) key.channel();
        handshake = new TlsHandshake(tls.context, binding);
        watch = new HostProbe(lane, peerListener);
    }

    void start() {
        key.attach(this);
        tls.openings.add(this);
        compute(new byte[0]);
    }

    @Override
    public void ready(int operations) {
        Step last = step;
        if (last == null || !key.isValid()) {
            return;
        }
        try {
            channel.write(last.output());
            SSLEngine engine = last.engine();
            if (last.failure() != null) {
                fail(last.failure());
            } else if (last.output().hasRemaining()) {
                lane.selector.watch(key, SelectionKey.OP_WRITE);
            } else if (engine == null) {
                read();
            } else {
                open(engine, last.unread());
            }
        } catch (IOException e) {
            fail(last.failure() != null ? last.failure() : e);
        }
    }

    /**
     * Checks for timeouts. The peer may be paused, so the wait for its next message has no limit as long as its host
     * answers. A partly received record does have a limit: a new socket takes a step's whole output at once, so the
     * rest can only be missing if the record's length was altered.
     */
    void inspect() {
        if (watch.isSilent(true, false)) {
            link.lost("is on a host that has not answered within " + lane.timeoutText);
        } else if (step != null && step.unread().hasRemaining() && lane.clock.nanos() - stepNanos > lane.timeoutNanos) {
            fail(new EOFException("the rest of a record did not come within " + lane.timeoutText));
        }
    }

    void close() {
        release();
        lane.selector.close(key);
    }

    private void read() throws IOException {
        byte[] arrived = new byte[READ_BYTES];
        int bytes = channel.read(ByteBuffer.wrap(arrived));
        if (bytes < 0) {
            throw new EOFException("it closed the connection");
        } else if (bytes == 0) {
            lane.selector.watch(key, SelectionKey.OP_READ);
        } else {
            compute(Arrays.copyOf(arrived, bytes));
        }
    }

    private void compute(byte[] arrived) {
        step = null;
        lane.selector.watch(key, 0);
        tls.compute(() -> {
            Step next = handshake.step(arrived);
            lane.selector.post(() -> {
                step = next;
                stepNanos = lane.clock.nanos();
                ready(0);
            });
        });
    }

    private void open(SSLEngine engine, ByteBuffer early) {
        release();
        RecordReader records = new RecordReader(channel, null, lane.receiveBuffer(), lane.receiver(link.rank));
        TlsWriter writer = new TlsWriter(channel, engine, tls, lane.stagingBuffer());
        Connection connection = new Connection(
                lane,
                link,
                key,
                peerListener,
                records,
                new TlsReader(channel, engine, early, tls, records, writer),
                writer);
        link.opened(connection);
        // No selection reports the data that was read together with the handshake.
        connection.read();
    }

    /** An error, such as a full heap, is this rank's own failure and not only the end of one connection. */
    private void fail(Throwable cause) {
        if (cause instanceof Error) {
            lane.fail(new YonderException("rank " + lane.rank + " cannot set up TLS: " + cause, cause));
        }
        link.unreachable(
                "failed the TLS handshake (" + (cause instanceof IOException ? cause.getMessage() : cause) + ")");
    }

    private void release() {
        tls.openings.remove(this);
        watch.close();
    }
}
