package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.security.Certificates;
import dev.yonder.internal.settings.Setting;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What depends on the state of a whole JVM. */
class TlsProcessesTest {
    private final RendezvousSettings meeting = RendezvousSettings.onLoopback(2).with(Setting.TRANSPORT, "tcp");

    @TempDir
    Path directory;

    @Test
    void aJobOnLoopbackLoadsNoTlsClass() throws Exception {
        List<String> loaded = String.join("", run(meeting, 100, "-Xlog:class+load:stderr"))
                .lines()
                .toList();
        assertThat(loaded).filteredOn(line -> line.contains("tcp.Connection ")).hasSize(2);
        assertThat(loaded)
                .filteredOn(line -> line.matches(".*(\\.ssl\\.|sun\\.crypto|yonder\\S*\\.Tls).*"))
                .isEmpty();
    }

    @Test
    void keysAreRenewedInMidStreamWithTheJvmsOwnCertificates() throws Exception {
        Path limits =
                Files.writeString(directory.resolve("limits"), "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate 2^17");
        Path store = directory.resolve("store");
        try (OutputStream file = Files.newOutputStream(store)) {
            new Certificates().store.store(file, Certificates.PASSWORD.toCharArray());
        }
        List<String> logs = run(
                meeting.with(Setting.TLS, "true").with(Setting.TLS_CERTIFICATES, "jvm"),
                4 << 20,
                "-Djava.security.properties=" + limits,
                "-Djavax.net.debug=ssl",
                "-Djavax.net.ssl.keyStore=" + store,
                "'-Djavax.net.ssl.keyStorePassword=" + Certificates.PASSWORD + "'",
                "-Djavax.net.ssl.trustStore=" + store);
        assertThat(logs)
                .allSatisfy(log -> assertThat(log.lines().filter(line -> line.contains("read key updated")))
                        .hasSizeGreaterThan(20));
    }

    /** Each rank sends the other so many bytes. Gives the standard error of each. */
    private List<String> run(RendezvousSettings job, int bytes, String... flags) throws Exception {
        List<Path> logs = List.of(directory.resolve("0.log"), directory.resolve("1.log"));
        try (Members members = new Members()) {
            for (Path log : logs) {
                String options = "JDK_JAVA_OPTIONS=" + String.join(" ", flags);
                members.start(
                        List.of("env", options, "sh", "-c", "exec \"$@\" 2>\"$0\"", log.toString()), job, bytes, 0, 1);
            }
            assertThat(members.outputs(0)).allMatch(output -> output.startsWith("sum 3 "));
        }
        return List.of(Files.readString(logs.get(0)), Files.readString(logs.get(1)));
    }
}
