package dev.yonder.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Running;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Long runs of two real processes. Properties that begin with {@code soak.} change their lengths. */
@Tag("soak")
@Timeout(600)
@ParameterizedClass
@ValueSource(strings = {"shm", "tcp"})
final class SoakTest {
    private static final int JOBS = Integer.getInteger("soak.jobs", 1_000);
    private static final int LAUNCHES = Integer.getInteger("soak.launches", 10);
    private static final long OPERATIONS = Long.getLong("soak.operations", 100_000_000);

    /** Windows are freed a moment after the last rank closes them, and the JVM starts a few helpers of its own. */
    private static final long MOST_STRAGGLERS = 4;

    /** The JVM maps memory for code, classes and stacks as it warms up. A leak would add a thousand or more. */
    private static final long MOST_NEW_MAPPINGS = 100;

    /** Each rank makes 40 million calls after the first reading, so a byte for each would show. */
    private static final long MOST_GROWTH_KIBIBYTES = 24 << 10;

    /** Below the range from which Linux gives ports to connections, of which a thousand jobs make many. */
    private static final int FIRST_PORT = 20_000;

    private static final String SMALL_HEAP = "64m";

    private final String transport;

    SoakTest(String transport) {
        this.transport = transport;
    }

    @Test
    void shortJobsInARowLoseNoMessageAndLeakNothing() {
        List<String> addresses = new SplittableRandom()
                .ints(FIRST_PORT, FIRST_PORT + 10_000)
                .distinct()
                .filter(SoakTest::isFree)
                .limit(2)
                .mapToObj(port -> "127.0.0.1:" + port)
                .toList();
        String secret = UUID.randomUUID().toString();
        try (Running first = member(0, secret, addresses).start();
                Running second = member(1, secret, addresses).start()) {
            for (Running rank : List.of(first, second)) {
                List<String> lines = rank.finish().successfulLines();
                assertThat(lines).contains(JOBS + " jobs lost 0 messages");
                assertNothingLeaked(lines, 1);
            }
        }
    }

    private Command member(int rank, String secret, List<String> addresses) {
        return Command.java("--enable-native-access=ALL-UNNAMED", "-Xmx128m", "-XX:+UseSerialGC")
                .with("-cp", Command.CORE_CLASSES + File.pathSeparator + Command.TEST_CLASSES)
                .with(ShortJobs.class.getName(), Integer.toString(JOBS), addresses.get(0), addresses.get(1))
                .environment("YONDER_TRANSPORT", transport)
                .environment("YONDER_RENDEZVOUS_RANK", rank)
                .environment("YONDER_RENDEZVOUS_SIZE", 2)
                .environment("YONDER_RENDEZVOUS_SECRET", secret);
    }

    private static boolean isFree(int port) {
        try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    @Test
    void shortJobsWhoseProcessesEndAtOnceLoseNoMessage() {
        for (int launch = 0; launch < LAUNCHES; launch++) {
            assertThat(run(SMALL_HEAP, ShortJobs.class))
                    .filteredOn("1 jobs lost 0 messages"::equals)
                    .hasSize(2);
        }
    }

    @Test
    void tenThousandWindowsLeakNoMappingDescriptorOrThread() {
        List<String> lines = run(SMALL_HEAP, ManyWindows.class, "10000");
        assertThat(lines).filteredOn("wrong 0"::equals).hasSize(2);
        assertNothingLeaked(lines, 2);
    }

    @Test
    void mixedOperationsKeepResidentMemoryFlat() {
        List<String> lines = run(SMALL_HEAP, MixedOperations.class, Long.toString(OPERATIONS));
        assertThat(lines).filteredOn("wrong 0"::equals).hasSize(2);
        assertThat(numbersAfter("resident", lines))
                .hasSize(2)
                .allSatisfy(peaks -> assertThat(peaks[1] - peaks[0]).isLessThan(MOST_GROWTH_KIBIBYTES));
    }

    @Test
    void tenThousandVirtualThreadsOfEachRankShareOneWindow() {
        // The threads' own stacks take about 50 MB.
        assertThat(run("256m", ManyThreads.class, "10000"))
                .hasSize(2)
                .containsOnly("right 10000, tickets 20000, counted 20000");
    }

    /** The heap is touched at the start, or the collector's first pass over it would look like growth. */
    private List<String> run(String heap, Class<?> program, String... arguments) {
        return Command.yonder("run", "-n", "2", "--transport", transport)
                .with("-J-Xmx" + heap, "-J-Xms" + heap, "-J-XX:+AlwaysPreTouch", "-J-Dyonder.wait.warning=1h")
                .with("-cp", Command.TEST_CLASSES, program.getName())
                .with(arguments)
                .run()
                .successfulLines();
    }

    private static void assertNothingLeaked(List<String> lines, int ranks) {
        assertThat(numbersAfter("grown", lines)).hasSize(ranks).allSatisfy(growth -> {
            assertThat(growth[0]).as("mappings").isLessThan(MOST_NEW_MAPPINGS);
            assertThat(growth[1]).as("shared mappings").isLessThanOrEqualTo(MOST_STRAGGLERS);
            assertThat(growth[2]).as("descriptors").isLessThanOrEqualTo(MOST_STRAGGLERS);
            assertThat(growth[3]).as("threads").isLessThanOrEqualTo(MOST_STRAGGLERS);
        });
    }

    private static List<long[]> numbersAfter(String word, List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith(word))
                .map(line -> Stream.of(line.split(" ", -1))
                        .skip(1)
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();
    }
}
