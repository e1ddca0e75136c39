package dev.yonder.internal.bootstrap.address;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.common.Aside;
import dev.yonder.internal.bootstrap.common.Ending;
import dev.yonder.internal.bootstrap.common.Place;
import dev.yonder.internal.bootstrap.pmi.Admission;
import dev.yonder.internal.bootstrap.pmi.BusyServerException;
import dev.yonder.internal.bootstrap.pmi.Dialect;
import dev.yonder.internal.bootstrap.pmi.PmiClient;
import dev.yonder.internal.bootstrap.pmi.SocketPipe;
import dev.yonder.internal.platform.Keepalive;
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
import org.jspecify.annotations.Nullable;

/** Calls rank 0 until it answers. It may start later than this rank, and its name may not be known until then. */
final class Caller {
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 500;
    private static final int CONNECT_MILLIS = 3000;
    private static final int LEAST_GREETING_MILLIS = 1000;

    private final Appointment appointment;
    private final Settings settings;
    private final Ending ending;
    private final long start = System.nanoTime();
    private final Map<String, String> faults = new LinkedHashMap<>();

    Caller(Appointment appointment, Settings settings, Ending ending) {
        this.appointment = appointment;
        this.settings = settings;
        this.ending = ending;
    }

    PmiClient connect() {
        try {
            return Aside.start("yonder-rendezvous", this::callUntilAnswered).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private PmiClient callUntilAnswered() throws InterruptedException {
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            for (InetAddress address : addresses()) {
                PmiClient client = call(address);
                if (client != null) {
                    return client;
                }
            }
            if (millisLeft() <= 0) {
                throw new WaitTimeoutException("rank 0 had not answered at " + appointment.address() + " after "
                        + settings.describe(Setting.START_TIMEOUT) + "; rank " + appointment.rank() + " tried "
                        + String.join(", ", faults.values()));
            }
            Thread.sleep(pause);
        }
    }

    /** Rank 0 reaches its own server by the shortest way. */
    private InetAddress[] addresses() {
        if (appointment.rank() == 0 && !appointment.isLoopback()) {
            return new InetAddress[] {InetAddress.getLoopbackAddress()};
        }
        if (appointment.isLocalhost()) {
            // Rank 0's JVM may prefer the other IP version.
            return new InetAddress[] {InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1")};
        }
        try {
            return InetAddress.getAllByName(appointment.host());
        } catch (UnknownHostException e) {
            note(appointment.host(), "the name is not known");
            return new InetAddress[0];
        }
    }

    private @Nullable PmiClient call(InetAddress address) {
        try {
            int size = appointment.size();
            Place place = new Place(appointment.rank(), size, appointment.isLoopback() ? size : 1);
            return new PmiClient(new SocketPipe(open(address)), place, Dialect.RANK_ZERO, settings, ending);
        } catch (ProtocolException e) {
            throw new YonderException(
                    "rank " + appointment.rank() + " cannot join at " + appointment.address() + ": " + e.getMessage(),
                    e);
        } catch (IOException | BusyServerException | PeerFailedException notYet) {
            note(address.getHostAddress(), notYet.getMessage() == null ? "it hung up" : notYet.getMessage());
            return null;
        }
    }

    private Socket open(InetAddress address) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(new InetSocketAddress(address, appointment.port()), CONNECT_MILLIS);
            if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
                // The kernel gave this socket the very port that it called. A reset frees that for rank 0 at once.
                socket.setSoLinger(true, 0);
                throw new IOException("Connection refused");
            }
            new Keepalive(settings.number(Setting.TCP_TIMEOUT)).apply(socket::setOption);
            socket.setSoTimeout(Math.clamp(millisLeft(), LEAST_GREETING_MILLIS, Integer.MAX_VALUE));
            new Admission(settings.text(Setting.RENDEZVOUS_SECRET)).enter(socket, appointment.rank());
            socket.setSoTimeout(0);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    private void note(String target, String fault) {
        faults.put(target, target + " (" + fault + ")");
    }

    private long millisLeft() {
        return TimeUnit.NANOSECONDS.toMillis(settings.number(Setting.START_TIMEOUT) - (System.nanoTime() - start));
    }
}
