package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.security.ChannelBinding;
import dev.yonder.internal.security.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;

/** The accepting end of one handshake. Until the dialer's proof holds, nothing it says reaches a link. */
final class AcceptHandshake implements SocketSelector.Handler {
    private final Lane lane;
    private final Listener listener;
    private final SelectionKey key;
    private final HandshakeBuffer exchange;
    private final InetAddress origin;
    private final long sinceNanos;
    private byte[] theirs = {};
    private byte[] ours = {};

    AcceptHandshake(Lane lane, Listener listener, SocketChannel channel) throws IOException {
        this.lane = lane;
        this.listener = listener;
        lane.sockets.configure(channel);
        origin = ((InetSocketAddress) channel.getRemoteAddress()).getAddress();
        exchange = new HandshakeBuffer(channel);
        sinceNanos = lane.clock.nanos();
        key = lane.selector.register(channel, SelectionKey.OP_READ, this);
    }

    boolean hasGreeted() {
        return theirs.length > 0;
    }

    long ageNanos() {
        return lane.clock.nanos() - sinceNanos;
    }

    @Override
    public void ready(int operations) {
        try {
            if (!exchange.receive()) {
                return;
            }
            if (hasGreeted()) {
                judge(exchange.take(0));
            } else {
                challenge();
            }
        } catch (IOException e) {
            // Log nothing: either this was no rank, or the rank will connect again.
            drop();
        }
    }

    void drop() {
        listener.forget(this);
        lane.selector.close(key);
    }

    /**
     * Answers a greeting, even one with another version or for another rank, so that the connecting side can report the
     * mismatch.
     */
    private void challenge() throws IOException {
        theirs = exchange.take(Secret.PROOF_BYTES);
        if (!Greeting.hasMagic(theirs)) {
            drop();
            return;
        }
        ours = lane.greet(-1, 0, 0, lane.endpoint.isLocal(origin));
        exchange.send(ours, lane.secret.acceptorProof(theirs, ours));
        lane.happened();
    }

    private void judge(byte[] proof) throws IOException {
        if (!MessageDigest.isEqual(proof, lane.secret.dialerProof(theirs, ours))) {
            drop();
            return;
        }
        Greeting greeting = Greeting.decode(theirs);
        if (greeting.to() != lane.rank || !lane.isPeer(greeting.from())) {
            drop();
            return;
        }
        ChannelBinding binding =
                Greeting.agreeOnTls(ours, theirs) ? new ChannelBinding(lane.secret, theirs, ours, false) : null;
        TcpLink link = lane.link(greeting.from());
        boolean carriesStreams = greeting.ending() == 0;
        byte reply = carriesStreams
                ? link.judge(greeting.generation())
                : link.noteEnding(greeting.generation(), CloseReason.of(greeting.ending()));
        exchange.send(new byte[] {reply});
        if (carriesStreams && reply == HandshakeReply.ACCEPTED) {
            listener.forget(this);
            link.connected(key, new InetSocketAddress(origin, greeting.port()), binding);
        } else {
            drop();
        }
    }
}
