import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/**
 * Times small one-sided calls as a real program makes them: with heap and native memory, eight windows, two transports and two
 * threads, all warm in one JVM. It needs 3 ranks and {@code -Dyonder.hosts=2}, so that rank 0 reaches rank 2 by shared memory
 * and rank 1 by TCP.
 */
final class InUse {
    private static final int FAR = 1;
    private static final int NEAR = 2;
    private static final int WINDOWS = 8;
    private static final int ROUNDS = 9;
    private static final long WARM_UP_NANOS = 5_000_000_000L;
    private static final long ROUND_NANOS = 20_000_000;
    private static final long SECOND_THREADS_OFFSET = 2048;

    private final Window[] windows = new Window[WINDOWS];
    private final MemorySegment nativeWord = Arena.global().allocate(JAVA_LONG);
    private final MemorySegment heapWord = MemorySegment.ofArray(new long[1]);
    private final double[] array = new double[1];

    private InUse(Job job) {
        Arrays.setAll(windows, _ -> Window.allocate(job, 4096));
    }

    static void main() {
        Job.run(job -> {
            if (job.size() != 3 || job.hostOf(NEAR) != job.hostOf(0) || job.hostOf(FAR) == job.hostOf(0)) {
                job.abort(2, "run this with -n 3 -J-Dyonder.hosts=2");
            }
            InUse program = new InUse(job);
            if (job.rank() == 0) {
                program.measure();
            }
            job.barrier();
        });
    }

    private void measure() {
        Map<String, IntConsumer> cases = new LinkedHashMap<>();
        cases.put("put and flush, native", steps -> put(NEAR, 0, nativeWord, steps));
        cases.put("put and flush, heap segment", steps -> put(NEAR, 0, heapWord, steps));
        cases.put("put and flush, double[]", this::putArray);
        cases.put("fetch-add", steps -> fetchAdd(NEAR, 0, steps));
        cases.put("put and flush, native, each of 2 threads", steps -> {
            var other = CompletableFuture.runAsync(() -> put(NEAR, SECOND_THREADS_OFFSET, nativeWord, steps));
            put(NEAR, 0, nativeWord, steps);
            other.join();
        });
        cases.put("fetch-add, each of 2 threads", steps -> {
            var other = CompletableFuture.runAsync(() -> fetchAdd(NEAR, SECOND_THREADS_OFFSET, steps));
            fetchAdd(NEAR, 0, steps);
            other.join();
        });
        cases.put("put and flush by TCP, same loop", steps -> put(FAR, 0, nativeWord, steps));
        cases.put("fetch-add by TCP, same loop", steps -> fetchAdd(FAR, 0, steps));
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
            cases.values().forEach(work -> stepsLasting(work, ROUND_NANOS / 10));
        }
        cases.forEach((name, work) -> System.out.printf(Locale.ROOT, "%-42s %9.1f ns%n", name, medianNanos(work)));
    }

    private void put(int rank, long offset, MemorySegment source, int steps) {
        for (int i = 0; i < steps; i++) {
            Window window = windows[i % WINDOWS];
            window.put(rank, offset, source);
            window.flush(rank);
        }
    }

    private void putArray(int steps) {
        for (int i = 0; i < steps; i++) {
            Window window = windows[i % WINDOWS];
            window.put(NEAR, 0, array);
            window.flush(NEAR);
        }
    }

    private void fetchAdd(int rank, long offset, int steps) {
        for (int i = 0; i < steps; i++) {
            windows[i % WINDOWS].fetchAndOpLong(rank, offset, Op.SUM, 1);
        }
    }

    private static double medianNanos(IntConsumer work) {
        int steps = stepsLasting(work, ROUND_NANOS);
        double[] rounds = new double[ROUNDS];
        Arrays.setAll(rounds, _ -> (double) nanos(work, steps) / steps);
        Arrays.sort(rounds);
        return rounds[ROUNDS / 2];
    }

    private static int stepsLasting(IntConsumer work, long nanos) {
        int steps = 1;
        while (nanos(work, steps) < nanos) {
            steps *= 2;
        }
        return steps;
    }

    private static long nanos(IntConsumer work, int steps) {
        long start = System.nanoTime();
        work.accept(steps);
        return System.nanoTime() - start;
    }
}
