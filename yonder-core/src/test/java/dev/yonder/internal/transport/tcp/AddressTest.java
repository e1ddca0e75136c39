package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Transport;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "10.1.0.0/16, 10.1.255.3, true",
        "10.1.0.0/17, 10.1.128.0, false",
        "0.0.0.0/0, 192.0.2.1, true",
        "0.0.0.0/0, fd00::1, false",
        "fd00::/64, fd00::ffff:1, true",
        "fd00::/64, fd00:0:0:1::1, false"
    })
    void aSubnetHoldsTheAddressesWithItsPrefix(String subnet, String address, boolean inside) {
        assertThat(Subnet.parse(subnet).contains(InetAddress.ofLiteral(address)))
                .isEqualTo(inside);
    }

    @Test
    void onlyAPeerWithNoAddressOfItsOwnIsOnThisMachine() {
        Endpoint own = Endpoint.parse("tcp:1,10.1.0.1/24,172.17.0.1/16");
        assertThat(own.sharesMachineWith(Endpoint.parse("tcp:2,172.17.0.1/16,10.1.0.1/24")))
                .isTrue();
        assertThat(own.sharesMachineWith(Endpoint.parse("tcp:2,127.0.0.1/8"))).isTrue();
        assertThat(own.sharesMachineWith(Endpoint.parse("tcp:2,172.17.0.1/16,10.1.0.2/24")))
                .isFalse();
    }

    @Test
    void aSharedSubnetComesFirstAndAnAddressOfOurOwnLast() {
        Endpoint ours = Endpoint.parse("tcp:1,172.17.0.1/16,10.1.0.1/24");
        Endpoint theirs = Endpoint.parse("tcp:2,172.17.0.1/16,192.0.2.9/24,10.1.0.2/24");
        assertThat(ours.routesTo(theirs))
                .extracting(route -> route.getAddress().getHostAddress() + ":" + route.getPort())
                .containsExactly("10.1.0.2:2", "192.0.2.9:2", "172.17.0.1:2");
    }

    @Test
    void eachEntryIsALaneOfItsOwn() {
        List<Transport> lanes = open("127.0.0.0/8, 127.0.0.1/32");
        assertThat(lanes)
                .extracting(Transport::address)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(address -> address.contains(",127.0.0.1/"));
        lanes.forEach(Transport::close);
    }

    @ParameterizedTest
    @CsvSource({
        "nosuch0, matches no interface; this host has",
        "10.0.0.0/33, the prefix has 33 bits",
        "example/8, is not a subnet such as"
    })
    void aBadEntryIsNamed(String entry, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> open(entry))
                .withMessageContainingAll("yonder.tcp.interfaces has '" + entry + "'", reason);
    }

    private static List<Transport> open(String interfaces) {
        return TcpTransport.openLanes(
                new Settings(Map.of(Setting.TCP_INTERFACES, interfaces)), 0, 2, Mesh.SECRET, false);
    }
}
