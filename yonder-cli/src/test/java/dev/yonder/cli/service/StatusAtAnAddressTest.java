package dev.yonder.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusAtAnAddressTest {
    /** Two hosts, each a network namespace with a name of its own. Rank 1's host asks, and then asks without TLS. */
    private static final String TWO_HOSTS = """
            set -e
            mount -t tmpfs none /run
            ip netns add far
            ip link add near0 type veth peer name far0 netns far
            ip address add 10.77.0.1/24 dev near0 && ip link set near0 up
            ip -n far address add 10.77.0.2/24 dev far0 && ip -n far link set far0 up && ip -n far link set lo up
            hostname near
            far() { ip netns exec far unshare --uts sh -c 'hostname far && exec "$@"' - "$@"; }
            export YONDER_RENDEZVOUS_ADDRESS=10.77.0.1:7400 YONDER_RENDEZVOUS_SIZE=2 YONDER_TRANSPORT=tcp
            far env YONDER_RENDEZVOUS_RANK=1 "$@" </dev/null &
            mkfifo /run/cue /run/said
            YONDER_RENDEZVOUS_RANK=0 "$@" <>/run/cue >/run/said &
            exec 3</run/said && read -r _ <&3
            far ./yonder status 10.77.0.1:7400
            far env YONDER_TLS=false ./yonder status 10.77.0.1:7400 || echo "refused"
            echo >/run/cue
            wait
            """;

    @Test
    void theSecretComesFromAFile(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), ServiceRendezvous.SECRET + "\n");
        ServiceRendezvous meeting = ServiceRendezvous.onFreePort();
        try (Running first = meeting.start(0, "guest", "wait");
                Running second = meeting.start(1, "owner", "wait")) {
            first.awaitLine("waiting in ");
            Command status = Command.yonder("status", "--secret-file", secret.toString(), meeting.address());
            assertThat(String.join("\n", status.run().successfulLines()))
                    .startsWith("job at " + meeting.address() + ": 2 ranks, joined ")
                    .contains("rank 0 (process " + first.handle().pid() + " on ")
                    .contains("rank 1 (process " + second.handle().pid() + " on ");
            first.type("\n");
            assertThat(second.finish().status()).isZero();
        }
    }

    @Test
    void saysWhatIsMissing() throws IOException {
        String address = ServiceRendezvous.onFreePort().address();
        assertThat(Command.yonder("status", address).run().errorLines(2))
                .singleElement()
                .asString()
                .contains("needs its secret, in YONDER_RENDEZVOUS_SECRET");
        assertThat(Command.yonder("status", address)
                        .environment("YONDER_RENDEZVOUS_SECRET", ServiceRendezvous.SECRET)
                        .run()
                        .errorLines(1))
                .containsExactly("yonder: no job answers at " + address + "; tried 127.0.0.1 (Connection refused)");
    }

    @Test
    @Tag("cluster")
    void anotherHostIsAnsweredOnlyUnderTls() {
        Outcome outcome = Command.shell("exec testbeds/loopback-only unshare --mount --uts bash -c \"$0\" hosts \"$@\"")
                .with(
                        TWO_HOSTS,
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .with(
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        ServiceRendezvous.CLASS_PATH,
                        Service.class.getName(),
                        "guest",
                        "wait")
                .environment("YONDER_RENDEZVOUS_SECRET", ServiceRendezvous.SECRET)
                .run();
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out())
                .containsPattern("rank 0 \\(process \\d+ on near\\)")
                .containsPattern("rank 1 \\(process \\d+ on far\\) has waited .* with tag 7")
                .contains("refused");
        assertThat(outcome.err()).contains("requires TLS");
    }
}
