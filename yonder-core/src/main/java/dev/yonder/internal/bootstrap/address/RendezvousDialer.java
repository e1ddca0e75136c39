package dev.yonder.internal.bootstrap.address;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.bootstrap.common.RankPlacement;
import dev.yonder.internal.bootstrap.pmi.BusyServerException;
import dev.yonder.internal.bootstrap.pmi.Pipe;
import dev.yonder.internal.bootstrap.pmi.PmiClient;
import dev.yonder.internal.bootstrap.pmi.PmiDialect;
import dev.yonder.internal.bootstrap.pmi.SecurePipe;
import dev.yonder.internal.platform.Keepalive;
import dev.yonder.internal.security.SocketHandshake;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Dials rank 0, or for a newcomer any member, until it answers. The server may start later than this process, and its
 * name may not resolve until then.
 */
final class RendezvousDialer {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 500;
    private static final int CONNECT_MILLIS = 3000;
    private static final int LEAST_GREETING_MILLIS = 1000;
    private static final int NEWCOMERS_GREETING_MILLIS = 10_000;

    private final RendezvousAddress rendezvous;
    private final Settings settings;
    private final SocketHandshake handshake;
    private final long start = System.nanoTime();
    private final Map<String, String> faults = new LinkedHashMap<>();

    /** Runs the first exchange on an authenticated connection. It closes the pipe if it throws. */
    interface Greeter<T> {
        T greet(Pipe pipe) throws IOException;
    }

    RendezvousDialer(RendezvousAddress rendezvous, String secret, Settings settings) {
        this.rendezvous = rendezvous;
        this.settings = settings;
        handshake = new SocketHandshake(settings, secret);
    }

    PmiClient connect(AbortHandler abortHandler) {
        int size = rendezvous.size();
        RankPlacement place = new RankPlacement(rendezvous.rank(), size, rendezvous.isLoopback() ? size : 1);
        Greeter<PmiClient> joining = pipe -> new PmiClient(pipe, place, PmiDialect.RANK_ZERO, settings, abortHandler);
        try {
            return BackgroundTask.start("yonder-rendezvous", () -> callUntilAnswered(joining))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    <T> T callUntilAnswered(Greeter<T> greeter) throws InterruptedException {
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            T answer = callOnce(greeter);
            if (answer != null) {
                return answer;
            }
            if (millisLeft() <= 0) {
                throw new WaitTimeoutException("rank 0 had not answered at " + rendezvous.address() + " after "
                        + settings.describe(Setting.START_TIMEOUT) + "; rank " + rendezvous.rank() + " tried "
                        + faults());
            }
            Thread.sleep(pause);
        }
    }

    /** Tries each address, and gives null if none answers. */
    <T> @Nullable T callOnce(Greeter<T> greeter) {
        for (InetAddress address : addresses()) {
            T answer = call(address, greeter);
            if (answer != null) {
                return answer;
            }
        }
        return null;
    }

    /** The addresses to try. Rank 0 reaches its own server over loopback. */
    private InetAddress[] addresses() {
        if (rendezvous.rank() == 0 && !rendezvous.isLoopback()) {
            return new InetAddress[] {InetAddress.getLoopbackAddress()};
        }
        if (rendezvous.isLocalhost()) {
            // Rank 0's JVM may prefer the other IP version.
            return new InetAddress[] {InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1")};
        }
        return rendezvous.hosts().stream().flatMap(this::resolve).toArray(InetAddress[]::new);
    }

    private Stream<InetAddress> resolve(String host) {
        try {
            return Stream.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException e) {
            note(host, "the name is not known");
            return Stream.empty();
        }
    }

    private <T> @Nullable T call(InetAddress address, Greeter<T> greeter) {
        try {
            return greeter.greet(open(address));
        } catch (ProtocolException e) {
            throw new YonderException(
                    (rendezvous.isForNewcomers() ? "a newcomer" : "rank " + rendezvous.rank()) + " cannot join at "
                            + rendezvous.address() + ": " + e.getMessage(),
                    e);
        } catch (IOException | BusyServerException | PeerFailedException notYet) {
            note(address.getHostAddress(), notYet.getMessage() == null ? "it hung up" : notYet.getMessage());
            return null;
        }
    }

    private SecurePipe open(InetAddress address) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(new InetSocketAddress(address, rendezvous.port()), CONNECT_MILLIS);
            if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
                // The socket has connected to itself, since the kernel chose the server's port as its local port. A
                // reset frees the port for rank 0 at once.
                socket.setSoLinger(true, 0);
                throw new IOException("Connection refused");
            }
            new Keepalive(settings.number(Setting.TCP_TIMEOUT)).apply(socket::setOption);
            // A newcomer gives up on a paused member after a while, so that it can try the other members.
            socket.setSoTimeout(Math.clamp(
                    millisLeft(),
                    LEAST_GREETING_MILLIS,
                    rendezvous.isForNewcomers() ? NEWCOMERS_GREETING_MILLIS : Integer.MAX_VALUE));
            SecurePipe pipe = SecurePipe.dial(handshake, socket, rendezvous.rank());
            socket.setSoTimeout(0);
            return pipe;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Each address that was tried, with its last fault. */
    synchronized String faults() {
        return String.join(", ", faults.values());
    }

    private synchronized void note(String target, String fault) {
        faults.put(target, target + " (" + fault + ")");
    }

    private long millisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(settings.number(Setting.START_TIMEOUT) - (System.nanoTime() - start));
    }
}
