package dev.yonder.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.internal.runtime.Faults;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What each call costs the busiest rank of a large job. {@code ScheduleCostTest} has the rounds, and large data. */
class CollectiveScaleTest {
    private static final Reduction SUM = Reduction.of(Op.SUM, DataType.BYTE);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Map<String, Cost> costs = new ConcurrentSkipListMap<>();

    /** The most messages and bytes that a rank sent, and the heap that the calling threads allocated together. */
    private record Cost(long messages, long bytes, long heapBytes) {
        static Cost soFar(Job job) {
            var total = job.counters().orElseThrow().total();
            return new Cost(total.operations(), total.bytes(), 0);
        }

        Cost with(Cost other) {
            return new Cost(
                    Math.max(messages, other.messages), Math.max(bytes, other.bytes), heapBytes + other.heapBytes);
        }
    }

    @Test
    void among256Ranks() {
        check(8, () -> {});
    }

    /**
     * This runs in a JVM of its own, which halts after the checks. Each rank that ends closes shared arenas, and each such
     * close visits all 4,096 threads, which would take longer than the test.
     */
    @Test
    @Tag("soak")
    @Timeout(1200)
    void among4096Ranks() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-ea",
                        "--enable-native-access=ALL-UNNAMED",
                        "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CollectiveScaleTest.class.getName(),
                        "12")
                .redirectErrorStream(true)
                .start();
        try {
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            assertThat(output).contains("4096 ranks, window");
        } finally {
            process.destroyForcibly();
        }
    }

    void main(String[] log) {
        check(Integer.parseInt(log[0]), () -> Runtime.getRuntime().halt(0));
    }

    private void check(int log, Runnable whenPassed) {
        JobOptions options = Medium.SIM.options().with("yonder.counters", "true");
        // Threads that race to link the same lambda each allocate a class, which is no cost of the call.
        Job.runInProcess(8, options, this::makeCalls);
        costs.clear();
        Job.runInProcess(1 << log, options, job -> {
            assertThat(Faults.framesSent(job, _ -> true))
                    .as("the frames of start-up")
                    .isLessThanOrEqualTo(2L * log);
            makeCalls(job);
            job.barrier();
            if (job.rank() == 0) {
                checkCosts(log);
                whenPassed.run();
            }
            job.barrier();
        });
    }

    private void checkCosts(int log) {
        int ranks = 1 << log;
        costs.forEach((call, cost) -> IO.println(ranks + " ranks, " + call + ": " + cost));
        assertWithin("barrier", log, 0);
        assertWithin("allReduce", log, log);
        assertWithin("broadcast", log, log);
        assertWithin("reduce", log, 1);
        assertWithin("scan", 2L * log, log);
        assertWithin("gather", log, ranks / 2);
        assertWithin("scatter", log, ranks);
        assertWithin("allGather", 2L * log, ranks);
        assertWithin("allToAll", log, (long) log * ranks / 2);
        assertWithin("reduceScatter", log, ranks);
        assertWithin("duplicate", 3L * log, 12L * ranks);
        assertWithin("subTeam", 2L * log, 8L * log);
        assertWithin("window", 3L * log, 88L * log);
        // Meeting a peer takes a few kibibytes. Only calls with a block for each rank may take a few words for each.
        costs.forEach((call, cost) -> assertThat(cost.heapBytes / ranks)
                .as("the heap of %s", call)
                .isLessThan((6L << 10) * log
                        + (call.matches("duplicate|subTeam|reduceScatter|allToAll") ? 128L * ranks : 0)));
    }

    private void makeCalls(Job job) {
        int size = job.size();
        byte[] ones = new byte[size];
        Arrays.fill(ones, (byte) 1);
        MemorySegment all = MemorySegment.ofArray(ones);
        MemorySegment one = all.asSlice(0, 1);
        byte[] results = new byte[size];
        MemorySegment every = MemorySegment.ofArray(results);
        MemorySegment result = every.asSlice(0, 1);
        measure(job, "barrier", job::barrier);
        measure(job, "allReduce", () -> job.allReduce(SUM, one, result));
        measure(job, "broadcast", () -> job.broadcast(5, result));
        measure(job, "reduce", () -> job.reduce(5, SUM, one, result));
        measure(job, "scan", () -> job.scan(SUM, one, result));
        assertThat(results[0]).isEqualTo((byte) (job.rank() + 1));
        measure(job, "gather", () -> job.gather(5, one, every));
        measure(job, "scatter", () -> job.scatter(5, all, result));
        measure(job, "reduceScatter", () -> job.reduceScatter(SUM, all, result));
        measure(job, "allGather", () -> job.allGather(one, every));
        assertThat(every.mismatch(all)).isEqualTo(-1);
        measure(job, "allToAll", () -> job.allToAll(all, every.fill((byte) 0)));
        assertThat(every.mismatch(all)).isEqualTo(-1);
        measure(job, "duplicate", () -> {
            try (Team team = job.duplicate()) {
                assertThat(team.size()).isEqualTo(size);
            }
        });
        int[] everyone = IntStream.range(0, size).toArray();
        measure(job, "subTeam", () -> job.subTeam(0, everyone).close());
        measure(job, "window", () -> Window.allocate(job, 64).close());
    }

    private void measure(Job job, String name, Runnable call) {
        Cost before = Cost.soFar(job);
        long heap = THREADS.getCurrentThreadAllocatedBytes();
        call.run();
        heap = THREADS.getCurrentThreadAllocatedBytes() - heap;
        Cost after = Cost.soFar(job);
        costs.merge(name, new Cost(after.messages - before.messages, after.bytes - before.bytes, heap), Cost::with);
    }

    private void assertWithin(String call, long messages, long bytes) {
        assertThat(costs.get(call).messages).as("the messages of %s", call).isBetween(1L, messages);
        assertThat(costs.get(call).bytes).as("the bytes of %s", call).isLessThanOrEqualTo(bytes);
    }
}
