package dev.yonder.internal.bootstrap.address;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.tcp.Host;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole jobs on hosts made of namespaces. The left host's ranks are in a container, with processes of their own. */
@Tag("cluster")
class HostsTest {
    private static final long MESSAGE = 4 << 20;

    private final Host left = new Host();
    private final Host right = new Host();
    private final Members members = new Members();

    HostsTest() throws IOException {}

    @AfterEach
    void close() {
        members.close();
        left.close();
        right.close();
    }

    @Test
    void oneJobUsesMemoryWithinAHostAndTheWorkingLinkBetween() throws Exception {
        addBridges();
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        run(RendezvousSettings.at("10.1.0.1:7400", 3));
        assertThat(left.bytesReceived("wire")).isBetween(MESSAGE, 2 * MESSAGE);
        assertThat(right.bytesReceived("lo")).as("rank 1's message to rank 2").isLessThan(MESSAGE / 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fast", "10.2.0.0/24"})
    void theDataTakesTheChosenLink(String choice) throws Exception {
        left.connect(right, "slow", "10.1.0.1/24", "10.1.0.2/24");
        left.connect(right, "fast", "10.2.0.1/24", "10.2.0.2/24");
        run(RendezvousSettings.at("10.1.0.1:7400", 3).with(Setting.TCP_INTERFACES, choice));
        assertThat(left.bytesReceived("fast")).isGreaterThan(MESSAGE);
        assertThat(left.bytesReceived("slow")).isLessThan(MESSAGE / 8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCableShowsNeitherTheRendezvousNorAPayloadUnlessTlsIsTurnedOff(boolean off) throws Exception {
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        int bytes = 20_000;
        RendezvousSettings meeting = off
                ? RendezvousSettings.at("10.1.0.1:7400", 2).with(Setting.TLS, "false")
                : RendezvousSettings.at("10.1.0.1:7400", 2);
        String packets = left.capture("wire", "10.1.0.2", () -> {
            members.start(container(left), meeting, bytes, 1);
            members.start(right.enter(), meeting, bytes, 1);
            return assertThat(members.outputs(0)).allMatch(output -> output.startsWith("sum 3 "));
        });
        assertThat(packets.length()).isGreaterThan(bytes);
        String payload = new String(Member.pattern(0, bytes), ISO_8859_1);
        assertThat(IntStream.range(0, bytes / 16)
                        .anyMatch(i -> packets.contains(payload.substring(16 * i, 16 * i + 16))))
                .as("a piece of the payload is on the cable")
                .isEqualTo(off);
        assertThat(packets.contains("cmd=barrier"))
                .as("the rendezvous is on the cable")
                .isEqualTo(off);
    }

    @Test
    void aJobRunsOnIpv6Alone() throws Exception {
        left.connect(right, "wire", "fd00:1::1/64", "fd00:1::2/64");
        run(RendezvousSettings.at("[fd00:1::1]:7400", 3));
        assertThat(left.bytesReceived("wire")).isGreaterThan(MESSAGE);
    }

    @Test
    void containersThatShareOnlyLoopbackAreTwoHosts() throws Exception {
        RendezvousSettings meeting = RendezvousSettings.at("localhost:7400", 2);
        members.start(container(left), meeting, MESSAGE, 1);
        members.start(container(left), meeting, MESSAGE, 1);
        assertThat(members.outputs(0)).allMatch(output -> output.startsWith("sum 3 "));
        assertThat(left.bytesReceived("lo")).isGreaterThan(MESSAGE);
    }

    @Test
    void aFailureListsWhatWasTried() throws Exception {
        addBridges();
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        RendezvousSettings meeting = RendezvousSettings.at("10.1.0.1:7400", 2)
                .with(Setting.TCP_INTERFACES, "docker0")
                .with(Setting.TCP_TIMEOUT, "2s");
        members.start(container(left), meeting, 1);
        members.start(right.enter(), meeting, 1);
        assertThat(members.outputs(1))
                .allSatisfy(output -> assertThat(output)
                        .containsOnlyOnce("ended the job")
                        .containsPattern("172.17.0.1 port \\d+ \\(Connection refused"));
    }

    @Test
    void aNewcomerFindsTheSurvivorsOnAnotherHostThanRankZeros() throws Exception {
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        RendezvousSettings meeting = RendezvousSettings.at("10.1.0.1,10.1.0.2:7400", 3);
        members.start(container(left), Replacer.class, meeting.as(0).values());
        members.start(right.enter(), Replacer.class, meeting.as(1).values());
        members.start(right.enter(), Replacer.class, meeting.as(2).values());
        Map<Setting, String> newcomer =
                new HashMap<>(meeting.with(Setting.RENDEZVOUS_NEWCOMER, "true").values());
        newcomer.keySet().removeAll(List.of(Setting.RENDEZVOUS_RANK, Setting.RENDEZVOUS_SIZE));
        members.start(container(left), Replacer.class, newcomer);
        assertThat(members.outputs(0).subList(1, 4)).containsOnly("sum 6 on hosts [0, 0, 1]");
    }

    private void addBridges() throws Exception {
        left.addDeadEnd("docker0", "172.17.0.1/16");
        right.addDeadEnd("docker0", "172.17.0.1/16");
    }

    /** Rank 1 sends one message to rank 0 on the other host, and one to rank 2 on its own. */
    private void run(RendezvousSettings meeting) throws Exception {
        members.start(container(left), meeting, MESSAGE, 1);
        members.start(right.enter(), meeting, MESSAGE, 1);
        members.start(right.enter(), meeting, MESSAGE, 1);
        assertThat(members.outputs(0)).allMatch(output -> output.startsWith("sum 6 "));
    }

    private static List<String> container(Host host) {
        List<String> command = new ArrayList<>(host.enter());
        command.addAll(List.of("unshare", "--pid", "--mount-proc", "--kill-child"));
        return command;
    }
}
