package dev.yonder.internal.transport.tcp;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Where a lane listens. It is published as {@code tcp:PORT,ADDRESS/PREFIX,...}. */
record Endpoint(int port, List<Subnet> addresses) {
    static final String SCHEME = "tcp:";

    static Endpoint parse(String text) {
        String[] parts = text.split(",", -1);
        if (!text.startsWith(SCHEME) || parts.length < 2) {
            throw new IllegalArgumentException("'" + text + "' is not a TCP address");
        }
        List<Subnet> addresses = new ArrayList<>();
        for (int i = 1; i < parts.length; i++) {
            addresses.add(Subnet.parse(parts[i]));
        }
        return new Endpoint(Integer.parseInt(parts[0].substring(SCHEME.length())), addresses);
    }

    /** The addresses of a peer, the most promising first. */
    List<InetSocketAddress> routesTo(Endpoint peer) {
        return peer.addresses.stream()
                .map(Subnet::address)
                .sorted(Comparator.comparingInt(this::doubt))
                .map(address -> new InetSocketAddress(address, peer.port))
                .toList();
    }

    /** Whether a peer is on this machine. One address in common does not show that, as it may be a bridge's. */
    boolean sharesMachineWith(Endpoint peer) {
        return peer.addresses.stream().allMatch(theirs -> isLocal(theirs.address()));
    }

    boolean isLocal(InetAddress address) {
        return address.isLoopbackAddress()
                || addresses.stream().anyMatch(own -> own.address().equals(address));
    }

    /**
     * Ranks a peer's address, lower being better. An address that this host has too comes last: unless the peer runs
     * here, it is a local bridge that leads back to this host.
     */
    private int doubt(InetAddress address) {
        if (addresses.stream().anyMatch(own -> own.address().equals(address))) {
            return 2;
        }
        return addresses.stream().anyMatch(own -> own.contains(address)) ? 0 : 1;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(SCHEME).append(port);
        for (Subnet address : addresses) {
            text.append(',').append(address);
        }
        return text.toString();
    }
}
