package dev.yonder.internal.bootstrap.server;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.pmi.PmiCredentials;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import dev.yonder.internal.bootstrap.pmi.SecretChallenge;
import dev.yonder.internal.bootstrap.pmi.SecurePipe;
import dev.yonder.internal.bootstrap.pmi.SocketPipe;
import dev.yonder.internal.platform.Keepalive;
import dev.yonder.internal.platform.ThreadSet;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.security.SocketHandshake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Accepts connections, and hands those that prove the job's secret to the {@link PmiService}. */
public final class PmiServer implements AutoCloseable {
    /**
     * The most unauthenticated connections beyond one for each rank; past it the oldest is closed. There is no timeout,
     * since a rank may be paused.
     */
    public static final int MOST_UNAUTHENTICATED = 128;

    private static final long PAUSE_AFTER_FAILURE_NANOS = 100_000_000;

    private final int size;
    private final PmiService service;
    private final Consumer<String> onFailure;
    private final @Nullable Keepalive keepalive;
    private final SecureRandom random = new SecureRandom();
    private final String secret = HexFormat.of().formatHex(Secret.newKey());
    private final @Nullable SocketHandshake handshake;
    private final ServerSocket listener;
    private final ThreadSet threads = new ThreadSet();
    private final SequencedSet<Socket> unauthenticated = new LinkedHashSet<>();
    private final Set<Socket> open = new HashSet<>();

    /** A launcher's server: on a free loopback port, with a new secret. */
    public PmiServer(int size, PmiService service, Consumer<String> onFailure) throws IOException {
        this(size, service, onFailure, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, null);
    }

    /** If a handshake is given, ranks must prove its secret in place of the one in {@link #credentials}. */
    public PmiServer(
            int size,
            PmiService service,
            Consumer<String> onFailure,
            InetSocketAddress address,
            @Nullable SocketHandshake handshake,
            @Nullable Keepalive keepalive)
            throws IOException {
        this.size = size;
        this.service = service;
        this.onFailure = onFailure;
        this.handshake = handshake;
        this.keepalive = keepalive;
        listener = new ServerSocket(address.getPort(), size + MOST_UNAUTHENTICATED, address.getAddress());
        threads.start("yonder-pmi-accept", this::acceptAll);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public PmiCredentials credentials(int rank) {
        return new PmiCredentials(listener.getInetAddress(), listener.getLocalPort(), secret, rank, size);
    }

    @Override
    public void close() throws IOException {
        // The service's monitor lets a reply to all ranks, such as the list of missing ones, finish before rank 0 acts
        // on its copy and closes the server.
        synchronized (service) {
            closeSockets();
        }
        // The kernel keeps the port until the thread has come out of accept, and the next job may want it at once.
        threads.awaitEnd();
    }

    private synchronized void closeSockets() throws IOException {
        listener.close();
        for (Socket socket : open) {
            socket.close();
        }
    }

    /** A failure, such as a lack of descriptors, may pass. The owner decides whether it ends the job. */
    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                arrived(socket);
                threads.start("yonder-pmi-serve", () -> serve(socket));
            } catch (IOException e) {
                if (!listener.isClosed()) {
                    onFailure.accept("cannot accept ranks: " + e.getMessage());
                    LockSupport.parkNanos(PAUSE_AFTER_FAILURE_NANOS);
                }
            }
        }
    }

    private synchronized void arrived(Socket socket) throws IOException {
        if (listener.isClosed()) {
            socket.close();
        }
        open.add(socket);
        unauthenticated.add(socket);
        if (unauthenticated.size() > size + MOST_UNAUTHENTICATED) {
            unauthenticated.removeFirst().close();
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            if (keepalive != null) {
                keepalive.apply(socket::setOption);
            }
            SecurePipe secure = handshake == null ? null : SecurePipe.accept(handshake, socket);
            int rank = secure == null ? new SecretChallenge(secret).admit(socket, random.nextLong()) : secure.rank();
            synchronized (this) {
                unauthenticated.remove(socket);
            }
            service.serve(rank, new PmiStream(secure == null ? new SocketPipe(socket) : secure));
        } catch (IOException | YonderException ended) {
            // An unauthenticated connection does not matter, and the service has already dealt with a rank that lost
            // its connection.
        } finally {
            synchronized (this) {
                unauthenticated.remove(socket);
                open.remove(socket);
            }
        }
    }
}
