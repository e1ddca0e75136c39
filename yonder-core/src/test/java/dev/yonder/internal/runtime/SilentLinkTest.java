package dev.yonder.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.transport.tcp.Host;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A whole job on two hosts, between which the link begins to drop everything. Even ranks are left, odd ranks right. */
@Tag("cluster")
public class SilentLinkTest {
    private static final int RANKS = 4;
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** For a verdict to travel from the kernel to the call. */
    private static final Duration NOTICE = Duration.ofSeconds(1);

    private final Host left = new Host();
    private final Host right = new Host();
    private final List<Process> ranks = new ArrayList<>();

    public SilentLinkTest() throws IOException {}

    @AfterEach
    public void close() {
        ranks.forEach(Process::destroyForcibly);
        left.close();
        right.close();
    }

    @ParameterizedTest
    @CsvSource({"tcp, calls", "auto, calls", "auto, waits"})
    public void everyRankThrowsWithinTheTimeoutAndEachSideGoesOn(String transport, String work) throws Exception {
        left.connect(right, "wire", "10.1.0.1/24", "10.1.0.2/24");
        for (int rank = 0; rank < RANKS; rank++) {
            ranks.add(start(rank, transport, work));
        }
        for (Process rank : ranks) {
            assertThat(rank.inputReader().readLine()).isEqualTo("ready");
        }
        left.dropAll("wire");
        right.dropAll("wire");
        long cutMillis = System.currentTimeMillis();
        for (int rank = 0; rank < RANKS; rank++) {
            List<String> lines = ranks.get(rank).inputReader().lines().toList();
            assertThat(ranks.get(rank).waitFor()).as("%s", lines).isZero();
            assertThat(lines).hasSize(2).endsWith("2 go on");
            String[] loss = lines.getFirst().split(" ", 3);
            assertThat(Integer.parseInt(loss[0]) % 2).as(loss[2]).isNotEqualTo(rank % 2);
            assertThat(loss[2]).startsWith("rank " + loss[0] + " ");
            assertThat(Duration.ofMillis(Long.parseLong(loss[1]) - cutMillis))
                    .as(loss[2])
                    .isLessThan(TIMEOUT.plus(NOTICE));
        }
    }

    private Process start(int rank, String transport, String work) throws IOException {
        List<String> command = new ArrayList<>((rank % 2 == 0 ? left : right).enter());
        if (transport.equals("ucx")) {
            // UCX finds its devices in sysfs, which shows those of the namespace that mounted it.
            command.addAll(List.of("unshare", "--mount", "sh", "-c", "mount -t sysfs sysfs /sys && exec \"$@\"", "-"));
        }
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Dyonder.hosts=2",
                "-Dyonder.transport=" + transport,
                "-Dyonder.tcp.timeout=" + TIMEOUT.toSeconds() + "s",
                "-Dyonder.rendezvous.address=10.1.0.1:7400",
                "-Dyonder.rendezvous.size=" + RANKS,
                "-Dyonder.rendezvous.rank=" + rank,
                "-Dyonder.rendezvous.secret=the secret of this test",
                "-cp",
                System.getProperty("java.class.path"),
                Cut.class.getName(),
                work));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(Map.of("UCX_TLS", "tcp", "UCX_NET_DEVICES", "wire"));
        return builder.start();
    }

    /** The program of a rank, which either keeps calling on the other host or waits for it in silence. */
    static final class Cut {
        void main(String[] arguments) {
            Job.run(job -> {
                int opposite = job.rank() ^ 1;
                Window window = Window.allocate(job, Long.BYTES);
                job.barrier();
                IO.println("ready");
                try {
                    while (arguments[0].equals("calls")) {
                        window.fetchAndOpLong(opposite, 0, Op.SUM, 1);
                        job.barrier();
                    }
                    job.receive(opposite, 0, MemorySegment.NULL);
                } catch (PeerFailedException e) {
                    IO.println(e.rank() + " " + System.currentTimeMillis() + " " + e.getMessage());
                }
                Team side = job.shrink();
                IO.println(side.allReduceLong(Op.SUM, 1) + " go on");
            });
        }
    }
}
