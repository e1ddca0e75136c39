package dev.yonder.internal.bootstrap.address;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rendezvous settings, checked. The secret stays in the settings, which do not print it.
 *
 * @param host one name or address, or several with commas between them
 */
public record RendezvousAddress(String host, int port, int rank, int size) {
    private static final List<Setting> PARTS = List.of(
            Setting.RENDEZVOUS_ADDRESS, Setting.RENDEZVOUS_RANK, Setting.RENDEZVOUS_SIZE, Setting.RENDEZVOUS_SECRET);
    private static final int HIGHEST_PORT = 65_535;

    /** An eavesdropper who records a handshake can guess secrets against it offline, so a short secret is refused. */
    private static final int SHORTEST_SECRET = 16;

    /** Empty if none of the settings is given; throws if only some are. */
    public static Optional<RendezvousAddress> find(Settings settings) {
        List<String> missing = PARTS.stream()
                .filter(part -> !isGiven(settings, part))
                .map(part -> part.key() + " (" + part.variable() + ")")
                .toList();
        if (missing.size() == PARTS.size()) {
            return Optional.empty();
        }
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException("a rendezvous also needs " + String.join(" and ", missing)
                    + (isAddressOnly(settings)
                            ? "; to join a running job, set " + Setting.RENDEZVOUS_NEWCOMER.variable() + "=true"
                            : ""));
        }
        if (settings.is(Setting.RENDEZVOUS_NEWCOMER, "true")) {
            throw new IllegalArgumentException(
                    "a newcomer gets its rank when it is admitted, so " + settings.describe(Setting.RENDEZVOUS_NEWCOMER)
                            + " rules out " + settings.describe(Setting.RENDEZVOUS_RANK));
        }
        checkSecret(settings.text(Setting.RENDEZVOUS_SECRET));
        int rank = settings.integer(Setting.RENDEZVOUS_RANK);
        int size = settings.integer(Setting.RENDEZVOUS_SIZE);
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException(
                    settings.describe(Setting.RENDEZVOUS_RANK) + " is not among the ranks of "
                            + settings.describe(Setting.RENDEZVOUS_SIZE) + ", which count from 0");
        }
        return Optional.of(parse(settings.text(Setting.RENDEZVOUS_ADDRESS), 1, rank, size));
    }

    /** Whether the settings give an address and a secret with no rank and no size, as those of admission do. */
    public static boolean isAddressOnly(Settings settings) {
        return isGiven(settings, Setting.RENDEZVOUS_ADDRESS)
                && isGiven(settings, Setting.RENDEZVOUS_SECRET)
                && !isGiven(settings, Setting.RENDEZVOUS_RANK)
                && !isGiven(settings, Setting.RENDEZVOUS_SIZE);
    }

    /**
     * Parses the address at which newcomers meet a running job. The listening side may give port 0, which lets the
     * system choose.
     */
    public static RendezvousAddress forNewcomers(String address, String secret, boolean listens) {
        checkSecret(secret);
        return parse(address, listens ? 0 : 1, -1, 0);
    }

    private static boolean isGiven(Settings settings, Setting part) {
        return !settings.is(part, part.defaultText());
    }

    private static void checkSecret(String secret) {
        if (secret.length() < SHORTEST_SECRET) {
            throw new IllegalArgumentException(Setting.RENDEZVOUS_SECRET.key() + " must have at least "
                    + SHORTEST_SECRET + " characters; 'openssl rand -hex 32' makes a good one");
        }
    }

    boolean isForNewcomers() {
        return size == 0;
    }

    List<String> hosts() {
        return List.of(host.split(",", -1));
    }

    /** Whether any of the address's hosts resolves to an interface of this machine. It may wait for DNS. */
    public boolean namesThisMachine() {
        return isLoopback() || hosts().stream().anyMatch(RendezvousAddress::isThisMachine);
    }

    private static boolean isThisMachine(String name) {
        try {
            for (InetAddress address : InetAddress.getAllByName(name)) {
                if (NetworkInterface.getByInetAddress(address) != null) {
                    return true;
                }
            }
            return false;
        } catch (IOException unknown) {
            return false;
        }
    }

    /**
     * Judges by the address's text and not by DNS, so that all ranks agree: a host's own name may resolve to loopback
     * on that host alone.
     */
    public boolean isLoopback() {
        try {
            return isLocalhost() || InetAddress.ofLiteral(host).isLoopbackAddress();
        } catch (IllegalArgumentException aName) {
            return false;
        }
    }

    /** The name is not looked up: a hosts file may give it an address of an IP version that this host does not run. */
    boolean isLocalhost() {
        return host.equals("localhost");
    }

    /**
     * Binds to every interface unless the job is on loopback, since the name may not resolve yet, or may belong to a
     * proxy.
     */
    InetSocketAddress listeningAddress() {
        if (isLocalhost()) {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        }
        return isLoopback() ? new InetSocketAddress(host, port) : new InetSocketAddress(port);
    }

    public String address() {
        return host + ":" + port;
    }

    private static RendezvousAddress parse(String address, int lowestPort, int rank, int size) {
        String host = "(?:\\[[^\\]\\s,]+]|[^:,\\[\\]/\\s]+)";
        Matcher parts = Pattern.compile("(" + host + "(?:," + host + ")*+):([0-9]{1,5})")
                .matcher(address);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : -1;
        if (port < lowestPort || port > HIGHEST_PORT) {
            throw new IllegalArgumentException(Setting.RENDEZVOUS_ADDRESS.key() + " is '" + address
                    + "', but must be a host and a port from 1 to 65535, such as node0:7400 or [fd00::1]:7400");
        }
        return new RendezvousAddress(parts.group(1), port, rank, size);
    }
}
