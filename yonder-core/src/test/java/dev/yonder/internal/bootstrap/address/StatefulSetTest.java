package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.tcp.Host;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The manual's StatefulSet, with the variables and JVM options that it gives. A pod is a network and a process namespace on a
 * bridge, a hosts file stands for the headless service, and this test is the controller: a replacement has its pod's name and a
 * new address.
 */
@Tag("cluster")
class StatefulSetTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath();
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final String STEPS = "400";

    private final String manifest = Files.readString(ROOT.resolve("docs/guide/membership.md"))
            .split("```yaml", 2)[1]
            .split("```", 2)[0];
    private final String name = find("kind: StatefulSet\nmetadata: \\{name: (\\w+)}");
    private final String service = find("serviceName: (\\w+)");
    private final int size = Integer.parseInt(find("replicas: (\\d+)"));
    private final Host node = new Host();
    private final List<Host> hosts = new ArrayList<>();
    private final Map<Integer, Process> pods = new HashMap<>();
    private final Map<Integer, String> records = new HashMap<>();

    @TempDir
    Path folder;

    StatefulSetTest() throws IOException {}

    @AfterEach
    void close() {
        pods.values().forEach(Process::destroyForcibly);
        hosts.forEach(Host::close);
        node.close();
    }

    @Test
    @Timeout(180)
    void podsAreKilledAndReplacedAndTheResultIsThatOfAnUndisturbedRun() throws Exception {
        String classes = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classes,
                                "-d",
                                folder.toString(),
                                ROOT + "/examples/Restart.java"))
                .isZero();
        Process alone = new ProcessBuilder(command(List.of(), "undisturbed", "0"))
                .redirectErrorStream(true)
                .start();
        String result = awaitLine(alone, "result ");

        node.run("ip link add name pods type bridge; ip link set dev pods up");
        for (int index = 0; index < size; index++) {
            schedule(index);
        }
        awaitLine(pods.get(0), "saved step 50");
        replace(size - 1);
        awaitLine(pods.get(0), "rank 0 is process");
        awaitLine(pods.get(0), "saved step");
        replace(0);
        assertThat(awaitLine(pods.get(0), "rank 0 is process"))
                .containsPattern("one of " + size + ", from step [1-3]\\d0$");
        assertThat(awaitLine(pods.get(0), "result ")).isEqualTo(result);
        for (Process pod : pods.values()) {
            assertThat(pod.waitFor()).isZero();
        }
    }

    private void replace(int index) throws Exception {
        // The pod's first process is the JVM, whose death ends the tool that started it.
        pods.get(index).descendants().forEach(ProcessHandle::destroyForcibly);
        pods.get(index).waitFor();
        schedule(index);
    }

    private void schedule(int index) throws Exception {
        Host host = new Host();
        hosts.add(host);
        String device = "pod" + hosts.size();
        String address = "10.3.0." + hosts.size();
        node.connect(host, device, "10.4." + hosts.size() + ".1/32", address + "/24");
        node.run("ip link set dev " + device + " master pods");
        records.put(index, address + " " + name + "-" + index + "." + service);
        Files.move(
                Files.write(folder.resolve("next"), records.values()),
                folder.resolve("hosts"),
                StandardCopyOption.ATOMIC_MOVE);

        List<String> container = new ArrayList<>(host.enter());
        container.addAll(List.of("unshare", "--pid", "--mount-proc", "--kill-child"));
        ProcessBuilder pod = new ProcessBuilder(command(container, "disturbed", "10")).redirectErrorStream(true);
        for (String variable : List.of("YONDER_RENDEZVOUS_ADDRESS", "YONDER_RENDEZVOUS_SIZE")) {
            pod.environment().put(variable, find("name: " + variable + ", value: \"(.*)\""));
        }
        pod.environment().put(find("name: (\\w+)\\s+valueFrom:\\s+fieldRef: .*pod-index"), Integer.toString(index));
        pod.environment().put(find("name: (\\w+)\\s+valueFrom:\\s+secretKeyRef"), "the secret of the stateful set");
        pods.put(index, pod.start());
    }

    private List<String> command(List<String> entry, String checkpoint, String pauseMillis) {
        List<String> command = new ArrayList<>(entry);
        command.addAll(List.of(
                JAVA,
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djdk.net.hosts.file=" + folder.resolve("hosts")));
        Pattern.compile("- (-[-D]\\S+)").matcher(manifest).results().forEach(option -> command.add(option.group(1)));
        command.addAll(List.of("-cp", folder + File.pathSeparator + System.getProperty("java.class.path"), "Restart"));
        command.addAll(List.of(folder.resolve(checkpoint).toString(), STEPS, pauseMillis));
        return command;
    }

    private String find(String regex) {
        return Pattern.compile(regex)
                .matcher(manifest)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static String awaitLine(Process process, String start) throws IOException {
        List<String> earlier = new ArrayList<>();
        BufferedReader output = process.inputReader();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(start)) {
                return line;
            }
            earlier.add(line);
        }
        throw new AssertionError("it ended before '" + start + "': " + earlier);
    }
}
