package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.security.ChannelBinding;
import dev.yonder.internal.security.Secret;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The dialing end of one handshake, with one address of a peer. */
final class ConnectHandshake implements SocketSelector.Handler {
    private enum Awaiting {
        CONNECTION,
        GREETING,
        PROOF,
        REPLY
    }

    final InetSocketAddress route;
    final SelectionKey key;
    private final Lane lane;
    private final Connector dial;
    private final SocketChannel channel;
    private final HandshakeBuffer exchange;
    private final HostProbe watch;
    private final long sinceNanos;
    private Awaiting awaiting = Awaiting.CONNECTION;
    private byte[] ours = {};
    private byte[] theirs = {};
    private @Nullable ChannelBinding binding;

    ConnectHandshake(Lane lane, Connector dial, InetSocketAddress route) throws IOException {
        this.lane = lane;
        this.dial = dial;
        this.route = route;
        channel = lane.sockets.connect(route);
        exchange = new HandshakeBuffer(channel);
        watch = new HostProbe(lane, route);
        sinceNanos = lane.clock.nanos();
        int first = channel.isConnected() ? SelectionKey.OP_WRITE : SelectionKey.OP_CONNECT;
        key = lane.selector.register(channel, first, this);
    }

    /** Whether our proof has gone out. From then on the peer may be using the connection. */
    boolean isCommitted() {
        return awaiting == Awaiting.REPLY;
    }

    /** What TLS is to be bound to, or null for a connection in the clear. Known once the attempt is committed. */
    @Nullable
    ChannelBinding binding() {
        return binding;
    }

    @Override
    public void ready(int operations) {
        lane.happened();
        try {
            advance();
        } catch (IOException e) {
            if (e instanceof EOFException || Sockets.isReset(e)) {
                dial.dropped(this);
            } else {
                dial.failed(this, String.valueOf(e.getMessage()));
            }
        }
    }

    /** A handshake has no time limit at this end, since the peer may be paused; only its host must answer. */
    void inspect() {
        boolean silent = awaiting == Awaiting.CONNECTION
                ? lane.clock.nanos() - sinceNanos > lane.timeoutNanos / 10 * 9
                : watch.isSilent(false, false);
        if (silent) {
            dial.failed(this, "no answer within " + lane.timeoutText);
        }
    }

    /** Ends the attempt and leaves its channel open. */
    void release() {
        watch.close();
    }

    void close() {
        release();
        lane.selector.close(key);
    }

    private void advance() throws IOException {
        if (awaiting == Awaiting.CONNECTION && channel.finishConnect()) {
            ours = dial.greet();
            exchange.send(ours);
            lane.selector.watch(key, SelectionKey.OP_READ);
            awaiting = Awaiting.GREETING;
        }
        if (awaiting == Awaiting.GREETING && exchange.receive()) {
            theirs = exchange.take(Secret.PROOF_BYTES);
            Greeting.decode(theirs);
            awaiting = Awaiting.PROOF;
        }
        if (awaiting == Awaiting.PROOF && exchange.receive()) {
            verify(exchange.take(1));
            binding = Greeting.agreeOnTls(ours, theirs) ? new ChannelBinding(lane.secret, ours, theirs, true) : null;
            awaiting = Awaiting.REPLY;
            dial.chose(this);
            exchange.send(lane.secret.dialerProof(ours, theirs));
        }
        if (awaiting == Awaiting.REPLY && exchange.receive()) {
            dial.onReply(this, exchange.take(0)[0]);
        }
    }

    private void verify(byte[] proof) throws ProtocolException {
        if (!MessageDigest.isEqual(proof, lane.secret.acceptorProof(ours, theirs))) {
            throw new ProtocolException("it does not know this job's secret");
        }
        int found = Greeting.decode(theirs).from();
        if (found != Greeting.decode(ours).to()) {
            throw new ProtocolException("rank " + found + " answered");
        }
    }
}
