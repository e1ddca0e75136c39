package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two hosts made of network namespaces. The time limit is below the default timeout, so no test can sit that out. */
@Tag("cluster")
@Timeout(25)
class NetworkTest {
    private static final String SHORT_TIMEOUT = "yonder.tcp.timeout=2s";

    private final Host left = new Host();
    private final Host right = new Host();
    private RankProcess zero;
    private RankProcess one;

    NetworkTest() throws IOException {}

    @AfterEach
    void closeHosts() {
        left.close();
        right.close();
    }

    @Test
    void theWorkingAddressIsFoundAmongDeadEnds() throws Exception {
        left.addDeadEnd("docker0", "172.17.0.1/16");
        right.addDeadEnd("docker0", "172.17.0.1/16");
        left.connect(right, "mute", "10.9.0.1/24", "10.9.0.2/24");
        right.dropAll("mute");
        // The address that works is on no shared subnet, so it is tried after the one that never answers.
        left.connect(right, "good", "10.1.0.1/32", "10.2.0.1/32");
        left.run("ip route add 10.2.0.1 dev good");
        right.run("ip route add 10.1.0.1 dev good");
        start();
        exchange(0, 1 << 20);
        assertThat(right.bytesReceived("good")).isGreaterThan(1 << 20);
    }

    @Test
    void aFailureListsEveryAddress() throws Exception {
        left.addDeadEnd("docker0", "172.17.0.1/16");
        right.addDeadEnd("docker0", "172.17.0.1/16");
        right.addDeadEnd("far", "10.5.0.1/24");
        left.connect(right, "mute", "10.9.0.1/24", "10.9.0.2/24");
        right.dropAll("mute");
        start(SHORT_TIMEOUT);
        zero.send(one, 0, 1);
        assertThat(zero.awaitDeathOf(one))
                .containsPattern("172.17.0.1 port \\d+ \\(Connection refused")
                .containsPattern("10.5.0.1 port \\d+ \\(Network is unreachable")
                .containsPattern("10.9.0.2 port \\d+ \\(no answer within yonder.tcp.timeout=2s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"first,second", "10.1.0.0/24,fd00:2::/64"})
    void eachLaneKeepsToItsLink(String interfaces) throws Exception {
        left.connect(right, "first", "10.1.0.1/24", "10.1.0.2/24");
        left.connect(right, "second", "fd00:2::1/64", "fd00:2::2/64");
        start("yonder.tcp.interfaces=" + interfaces);
        zero.meet(one, 1);
        exchange(0, 1 << 20);
        exchange(1, 8 << 20);
        for (Host host : List.of(left, right)) {
            assertThat(host.bytesReceived("first")).isBetween(1L << 20, 4L << 20);
            assertThat(host.bytesReceived("second")).isGreaterThan(8L << 20);
        }
    }

    @Test
    void hostsWithOnlyIpv6FindEachOther() throws Exception {
        left.connect(right, "wire", "fd00:1::1/64", "fd00:1::2/64");
        start();
        exchange(0, 1 << 20);
        assertThat(right.bytesReceived("wire")).isGreaterThan(1 << 20);
    }

    @Test
    void aLinkThatDropsEverythingIsADeathForWriterAndListenerAlike() throws Exception {
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        start(SHORT_TIMEOUT);
        exchange(0, 100);
        left.dropAll("wire");
        right.dropAll("wire");
        zero.send(one, 0, 100);
        assertThat(zero.awaitDeathOf(one)).isEqualTo("is on a host that has not answered within " + SHORT_TIMEOUT);
        assertThat(one.awaitDeathOf(zero)).containsAnyOf("has not answered", "timed out");
    }

    @Test
    void aStoppedRankIsAliveUntilItsHostFallsSilent() throws Exception {
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        start(SHORT_TIMEOUT);
        exchange(0, 100);
        right.run("kill -STOP " + one.pid());
        zero.send(one, 0, 64 << 20);
        Thread.sleep(Duration.ofSeconds(5));
        right.run("kill -CONT " + one.pid());
        one.awaitReceived(zero, 0, 100 + (64 << 20));
        assertThat(one.deathOf(zero)).isEmpty();

        right.run("kill -STOP " + one.pid());
        zero.send(one, 0, 64 << 20);
        Thread.sleep(Duration.ofMillis(1500));
        left.dropAll("wire");
        assertThat(zero.awaitDeathOf(one)).contains("has not answered");
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "accept"})
    void aLackOfDescriptorsIsNamedAndPasses(String action, @TempDir Path directory) throws Exception {
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        // Classes come from a jar, as a user's do: to load one from a directory takes a descriptor.
        Path jar = directory.resolve("yonder.jar");
        Path classes = Path.of(TcpTransport.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), ".");
        start(
                "yonder.wait.descriptors=0s",
                "java.class.path=" + jar + File.pathSeparator + System.getProperty("java.class.path"));
        exchange(0, 1);
        RankProcess two = right.start(2);
        zero.meet(two, 0);
        RankProcess sender = action.equals("open") ? zero : two;
        RankProcess receiver = action.equals("open") ? two : zero;
        left.run("prlimit --nofile=3: --pid " + zero.pid());
        sender.send(receiver, 0, 9);
        assertThat(zero.awaitFailure()).startsWith("cannot " + action + " a TCP connection (Too many open files)");
        left.run("prlimit --nofile=1024: --pid " + zero.pid());
        receiver.awaitReceived(sender, 0, 9);
    }

    private void start(String... properties) throws IOException {
        zero = left.start(0, properties);
        one = right.start(1, properties);
        zero.meet(one, 0);
    }

    private void exchange(int lane, long bytes) {
        zero.send(one, lane, bytes);
        one.awaitReceived(zero, lane, bytes);
        one.send(zero, lane, bytes);
        zero.awaitReceived(one, lane, bytes);
    }
}
