package dev.yonder.internal.transport.tcp;

import dev.yonder.error.YonderException;
import dev.yonder.internal.security.Encryption;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.DescriptorShortage;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.stream.ByteReceiver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What the links, handshakes and connections behind one listening socket share. */
final class Lane implements AutoCloseable {
    /** The kernel cuts this down to its own limit. A paused rank's backlog must hold a dial from every peer. */
    private static final int BACKLOG = 65535;

    private record Death(int rank, String cause) {}

    final int rank;
    final long timeoutNanos;
    final String timeoutText;
    final Secret secret;
    final Sockets sockets;
    final SocketSelector selector;
    final Endpoint endpoint;
    final Connections connections;
    final RunningClock clock = new RunningClock();
    final Set<Connector> dials = new LinkedHashSet<>();
    private final Settings settings;
    private final int size;
    private final Listener listener;
    private final DescriptorShortage shortage;
    private final Map<Integer, TcpLink> links = new HashMap<>();
    private final Queue<Death> deaths = new ArrayDeque<>();
    private @Nullable Peers peers;
    private @Nullable IntFunction<ByteReceiver> receivers;
    private @Nullable SocketBuffer receiveBuffer;
    private @Nullable SocketBuffer stagingBuffer;
    private @Nullable TlsLane tls;
    private @Nullable YonderException failure;
    private boolean happened;
    private boolean finishing;

    /** Listens on, and dials from, the bound address; without one, any address of the host will do for both. */
    Lane(Settings settings, int rank, int size, byte[] key, @Nullable InetAddress bound, List<Subnet> published)
            throws IOException {
        this.settings = settings;
        this.rank = rank;
        this.size = size;
        timeoutNanos = settings.number(Setting.TCP_TIMEOUT);
        timeoutText = settings.describe(Setting.TCP_TIMEOUT);
        secret = new Secret(key);
        sockets = new Sockets(bound, timeoutNanos);
        connections = new Connections(settings.integer(Setting.TCP_CONNECTIONS));
        shortage = new DescriptorShortage(settings);
        selector = new SocketSelector();
        ServerSocketChannel server = null;
        try {
            server = bound == null ? ServerSocketChannel.open() : ServerSocketChannel.open(Sockets.family(bound));
            server.bind(new InetSocketAddress(bound, 0), BACKLOG).configureBlocking(false);
            endpoint = new Endpoint(((InetSocketAddress) server.getLocalAddress()).getPort(), published);
            listener = new Listener(this, server);
        } catch (IOException e) {
            if (server != null) {
                Sockets.close(server);
            }
            selector.close();
            throw e;
        }
    }

    void start(Peers peers, IntFunction<ByteReceiver> receivers) {
        this.peers = peers;
        this.receivers = receivers;
    }

    ByteReceiver receiver(int peer) {
        return Objects.requireNonNull(receivers).apply(peer);
    }

    Peers peers() {
        return Objects.requireNonNull(peers, "the transport has not been started");
    }

    boolean isPeer(int other) {
        return other >= 0 && other < size && other != rank;
    }

    TcpLink link(int peer) {
        return links.computeIfAbsent(peer, absent -> new TcpLink(this, peer));
    }

    byte[] greet(int to, int generation, int ending, boolean sameMachine) {
        return new Greeting(rank, to, endpoint.port(), generation, ending, Encryption.of(settings, sameMachine))
                .encode(secret.nonce(rank, endpoint.port()));
    }

    TlsLane tls() {
        if (tls == null) {
            tls = new TlsLane(settings, rank);
        }
        return tls;
    }

    SocketBuffer receiveBuffer() {
        if (receiveBuffer == null) {
            receiveBuffer = SocketBuffer.allocate(RecordReader.BUFFER_BYTES);
        }
        return receiveBuffer;
    }

    SocketBuffer stagingBuffer() {
        if (stagingBuffer == null) {
            stagingBuffer = SocketBuffer.allocate(RecordWriter.STAGING_BYTES);
        }
        return stagingBuffer;
    }

    /** Notes progress, for the current or the next poll to report. */
    void happened() {
        happened = true;
    }

    boolean hasHappened() {
        return happened;
    }

    /** Leaves a death to the next poll, since a write must not call back into the layer that is writing. */
    void reportDeath(int peer, String cause) {
        deaths.add(new Death(peer, cause));
        alert();
    }

    /** Leaves a failure to the next poll, since a write may come from a receiver, which must not throw. */
    void fail(YonderException failure) {
        this.failure = failure;
        alert();
    }

    void outOfDescriptors(YonderException failure) {
        if (!listener.dropSilent() && shortage.hasLasted()) {
            fail(failure);
        }
    }

    /** Ends a poll: reports deaths, throws a failure, and says whether anything has happened since the last poll. */
    boolean report() {
        if (!happened) {
            return false;
        }
        for (Death death = deaths.poll(); death != null; death = deaths.poll()) {
            peers().died(death.rank, death.cause);
        }
        happened = false;
        YonderException thrown = failure;
        if (thrown != null) {
            failure = null;
            throw thrown;
        }
        return true;
    }

    void inspect(long nowNanos) {
        clock.advance(nowNanos);
        listener.inspect();
        if (!dials.isEmpty()) {
            List.copyOf(dials).forEach(Connector::inspect);
        }
        if (tls != null) {
            tls.inspect();
        }
        connections.inspect();
    }

    boolean isFinishing() {
        return finishing;
    }

    boolean finish() {
        finishing = true;
        boolean complete = true;
        for (TcpLink link : links.values()) {
            complete &= link.finish();
        }
        return complete;
    }

    @Override
    public void close() {
        links.values().forEach(TcpLink::abandon);
        selector.close();
        if (tls != null) {
            tls.close();
        }
    }

    private void alert() {
        happened = true;
        selector.wake();
    }
}
