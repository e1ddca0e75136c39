package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.PeerProcess.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.TestRank;
import dev.yonder.internal.transport.Transport;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TwoProcessesTest {
    private static final byte[] CONTENT = Rig.randomBytes(1, BYTES);

    private final Settings settings = new Settings(Map.of());
    private final Transport transport = ShmTransport.betweenProcesses(settings, 0, 2, PeerProcess.JOB_ID);
    private final SharedMemory.Region region = transport.sharedMemory().create(BYTES);
    private Process parent;
    private ProcessHandle peer;
    private TestRank rank;
    private long peerBuffer;

    /** The peer's parent never reaps it, so that it stays a zombie when it is killed. */
    @BeforeEach
    void startPeer() throws IOException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "exec 3<&0; \"$@\" <&3 & exec sleep 100", "sh"));
        command.addAll(ChildJvm.command(
                "--enable-native-access=ALL-UNNAMED",
                PeerProcess.class.getName(),
                transport.address(),
                region.handle()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment()
                .put(
                        "YONDER_LAUNCHER_PID",
                        Long.toString(ProcessHandle.current().pid()));
        parent = builder.start();
        BufferedReader output = parent.inputReader(UTF_8);
        String address = output.readLine();
        peerBuffer = Long.parseLong(output.readLine());
        peer = ProcessHandle.of(Long.parseLong(output.readLine())).orElseThrow();
        rank = new TestRank(transport, _ -> address);
        transport.start(rank);
        assertThat(transport.reaches(address)).isTrue();
    }

    @AfterEach
    void endPeer() {
        parent.descendants().forEach(ProcessHandle::destroyForcibly);
        parent.destroyForcibly();
        region.close();
        transport.close();
    }

    @Test
    void peerSharesMemoryAndWakesUsAndIsDeadAsAZombieButNotWhenStopped() throws Exception {
        assertThat(region.memory().toArray(JAVA_BYTE)).isEqualTo(CONTENT);
        transport.arm();
        parent.getOutputStream().write('\n');
        parent.getOutputStream().flush();
        while (rank.receivedBytes(1) < BYTES) {
            transport.sleep(TimeUnit.MINUTES.toNanos(5));
            transport.arm();
            transport.poll();
        }
        assertThat(rank.received(1)).isEqualTo(CONTENT);

        new ProcessBuilder("sh", "-c", "kill -STOP " + peer.pid()).start().waitFor();
        awaitState('T');
        transport.inspect(System.nanoTime());
        assertThat(rank.deaths()).isEmpty();

        peer.destroyForcibly();
        awaitState('Z');
        transport.inspect(System.nanoTime());
        assertThat(rank.deaths()).containsOnlyKeys(1);
    }

    @Test
    void peerIsReadUntilItDies() throws IOException {
        assumeTrue(ShmTransport.whyNoCrossMemory(settings).isEmpty());
        MemorySegment into = Rig.nativeCopy(new byte[BYTES]);
        assertThat(rank.link(1).readMemory(peerBuffer, into)).isTrue();
        assertThat(into.toArray(JAVA_BYTE)).isEqualTo(CONTENT);

        peer.destroyForcibly();
        awaitState('Z');
        assertThat(rank.link(1).readMemory(peerBuffer, into)).isFalse();
    }

    private void awaitState(char state) throws IOException {
        while (!Files.readString(Path.of("/proc/" + peer.pid() + "/stat")).contains(") " + state + " ")) {
            Thread.onSpinWait();
        }
    }
}
