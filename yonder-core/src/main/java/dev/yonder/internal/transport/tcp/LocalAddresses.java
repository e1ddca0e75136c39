package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.settings.Setting;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The addresses of this host's interfaces, those that are up first and among them IPv4. The others count too, since a
 * new container's interface works for up to a second before the kernel says that it is up.
 */
final class LocalAddresses {
    private record Entry(String name, Subnet subnet, boolean up) {
        @Override
        public String toString() {
            return name + " " + subnet;
        }
    }

    private final List<Entry> entries = new ArrayList<>();

    LocalAddresses() throws SocketException {
        for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            add(device);
        }
        entries.sort(Comparator.comparing((Entry entry) -> !entry.up)
                .thenComparing(entry -> !(entry.subnet.address() instanceof Inet4Address)));
    }

    static Subnet loopback() {
        InetAddress address = InetAddress.getLoopbackAddress();
        return new Subnet(address, address.getAddress().length * Byte.SIZE);
    }

    /** Those that another host might reach, or loopback on a host that has none. */
    List<Subnet> usable() {
        List<Subnet> usable = entries.stream()
                .map(Entry::subnet)
                .filter(subnet -> !subnet.address().isLoopbackAddress())
                .toList();
        return usable.isEmpty() ? List.of(loopback()) : usable;
    }

    /** The first address on the named interface or in the given subnet. */
    Subnet select(String nameOrSubnet) {
        Subnet wanted = nameOrSubnet.contains("/") ? parse(nameOrSubnet) : null;
        for (Entry entry : entries) {
            if (wanted == null ? entry.name.equals(nameOrSubnet) : wanted.contains(entry.subnet.address())) {
                return entry.subnet;
            }
        }
        throw new IllegalArgumentException(
                describe(nameOrSubnet) + ", which matches no interface; this host has " + entries);
    }

    private void add(NetworkInterface device) throws SocketException {
        for (InterfaceAddress address : device.getInterfaceAddresses()) {
            // An IPv6 link-local address is of no use without a scope, which differs from host to host.
            if (address.getAddress() instanceof Inet4Address
                    || !address.getAddress().isLinkLocalAddress()) {
                entries.add(new Entry(
                        device.getName(),
                        new Subnet(address.getAddress(), address.getNetworkPrefixLength()),
                        device.isUp()));
            }
        }
    }

    private static Subnet parse(String text) {
        try {
            return Subnet.parse(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    describe(text) + ", which is not a subnet such as 10.1.0.0/16 or fd00::/64: " + e.getMessage(), e);
        }
    }

    private static String describe(String entry) {
        return Setting.TCP_INTERFACES.key() + " has '" + entry + "'";
    }
}
