package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.bootstrap.common.RankPlacement;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;

/**
 * The address, secret and rank with which a process connects to Yonder's launcher. They travel in the environment,
 * which other users cannot read.
 */
public record PmiCredentials(InetAddress address, int port, String secret, int rank, int size) {
    private static final String ADDRESS = "YONDER_PMI_ADDRESS";
    private static final String PORT = "YONDER_PMI_PORT";
    private static final String SECRET = "YONDER_PMI_SECRET";
    private static final String RANK = "YONDER_PMI_RANK";
    private static final String SIZE = "YONDER_PMI_SIZE";

    /** The names of the variables. */
    public static final List<String> VARIABLES = List.of(ADDRESS, PORT, SECRET, RANK, SIZE);

    /** Empty if the environment holds none. */
    public static Optional<PmiCredentials> find(Map<String, String> environment) {
        if (!environment.containsKey(PORT)) {
            return Optional.empty();
        }
        return Optional.of(new PmiCredentials(
                address(environment),
                number(environment, PORT),
                environment.getOrDefault(SECRET, ""),
                number(environment, RANK),
                number(environment, SIZE)));
    }

    public Map<String, String> variables() {
        return Map.of(
                ADDRESS,
                address.getHostAddress(),
                PORT,
                Integer.toString(port),
                SECRET,
                secret,
                RANK,
                Integer.toString(rank),
                SIZE,
                Integer.toString(size));
    }

    /** Connects to the launcher. */
    public PmiClient accept(Settings settings, AbortHandler abortHandler) {
        try {
            Pipe pipe =
                    BackgroundTask.start("yonder-pmi-connect", this::connect).join();
            return new PmiClient(pipe, new RankPlacement(rank, size, size), PmiDialect.YONDER, settings, abortHandler);
        } catch (CompletionException e) {
            throw new YonderException(this + " cannot reach its launcher: " + e.getCause(), e.getCause());
        }
    }

    /**
     * Tells the launcher where this process calls {@code System.exit}, and waits until the launcher acknowledges that
     * by closing the connection.
     */
    public void reportExit(String place) throws IOException {
        try (PmiStream stream = new PmiStream(connect())) {
            stream.write(PmiLine.of("exiting").withText("place", place));
            stream.read();
        }
    }

    @Override
    public String toString() {
        return "rank " + rank + " of " + size + ", invited to port " + port + ",";
    }

    private Pipe connect() throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(new InetSocketAddress(address, port));
            new SecretChallenge(secret).enter(socket, rank);
            return new SocketPipe(socket);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** The launcher of release 0.1 names no address, and listens on IPv4. */
    private static InetAddress address(Map<String, String> environment) {
        String text = environment.getOrDefault(ADDRESS, "127.0.0.1");
        try {
            return InetAddress.ofLiteral(text);
        } catch (IllegalArgumentException e) {
            throw new YonderException(ADDRESS + " is '" + text + "', but must be an IP address", e);
        }
    }

    private static int number(Map<String, String> environment, String variable) {
        String text = environment.getOrDefault(variable, "");
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new YonderException(variable + " is '" + text + "', but must be a whole number", e);
        }
    }
}
