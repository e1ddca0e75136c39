package dev.yonder.grid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.internal.transport.tcp.Host;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A ring of two ranks, on hosts made of network namespaces with two links between them. */
@Tag("cluster")
class LinksTest {
    private static final int STEPS = 64;
    private static final long MEBIBYTE = 1 << 20;

    /** Each rank sends so many mebibytes forward and backward. The numbers are what each end of each link receives. */
    @ParameterizedTest
    @CsvSource({"SPREAD, 4, 4,  4, 4, 4, 4", "SPREAD, 6, 2,  6, 2, 6, 2", "PAIRED, 6, 2,  2, 6, 6, 2"})
    void eachLinkCarriesItsShare(
            LanePolicy lanes, int forward, int backward, int leftFirst, int leftSecond, int rightFirst, int rightSecond)
            throws Exception {
        List<Process> ranks = new ArrayList<>();
        try (Host left = new Host();
                Host right = new Host()) {
            left.connect(right, "first", "10.1.0.1/24", "10.1.0.2/24");
            left.connect(right, "second", "10.2.0.1/24", "10.2.0.2/24");
            String secret = UUID.randomUUID().toString();
            ranks.add(start(left, 0, secret, lanes, forward, backward));
            ranks.add(start(right, 1, secret, lanes, forward, backward));
            for (Process rank : ranks) {
                int status = rank.waitFor();
                assertThat(status)
                        .as(new String(rank.getInputStream().readAllBytes(), UTF_8))
                        .isZero();
            }
            assertThat(mebibytes(left)).containsExactly(leftFirst, leftSecond);
            assertThat(mebibytes(right)).containsExactly(rightFirst, rightSecond);
        } finally {
            ranks.forEach(Process::destroyForcibly);
        }
    }

    /** Rounding down drops the headers and acknowledgements. */
    private static long[] mebibytes(Host host) throws Exception {
        return new long[] {host.bytesReceived("first") / MEBIBYTE, host.bytesReceived("second") / MEBIBYTE};
    }

    private static Process start(Host host, int rank, String secret, Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(host.enter());
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dyonder.transport=tcp",
                "-Dyonder.tcp.interfaces=first,second",
                "-Dyonder.rendezvous.address=10.1.0.1:7400",
                "-Dyonder.rendezvous.size=2",
                "-Dyonder.rendezvous.rank=" + rank,
                "-cp",
                System.getProperty("java.class.path"),
                Ring.class.getName()));
        List.of(arguments).forEach(argument -> command.add(argument.toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("YONDER_RENDEZVOUS_SECRET", secret);
        return builder.start();
    }

    static final class Ring {
        private Ring() {}

        public static void main(String[] arguments) {
            Job.run(job -> {
                int other = 1 - job.rank();
                List<Route> routes = List.of(
                        Route.of(other, other, Long.parseLong(arguments[1]) * MEBIBYTE / STEPS),
                        Route.of(other, other, Long.parseLong(arguments[2]) * MEBIBYTE / STEPS));
                try (Channels channels = Channels.open(job, LanePolicy.valueOf(arguments[0]), routes)) {
                    for (int step = 0; step < STEPS; step++) {
                        channels.startAll();
                        channels.get(0).awaitArrival();
                        channels.get(1).awaitArrival();
                        channels.flipAll();
                    }
                }
            });
        }
    }
}
