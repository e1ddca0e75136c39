import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;

/** Times the life of a small window, and transfers to exposed memory. It prints {@code case,bytes,ns} rows. */
final class WindowCases {
    private static final int ROUNDS = 9;
    private static final int SMALL_BYTES = 4096;
    private static final int MOST_BYTES = 1 << 20;
    private static final long ROUND_NANOS = 20_000_000;

    /** A case warms up until neither rank's JIT has worked for this long. */
    private static final long REST_NANOS = 500_000_000;

    private static final long MOST_WARM_UP_NANOS = 15_000_000_000L;
    private static final CompilationMXBean JIT = ManagementFactory.getCompilationMXBean();

    private final Job job;
    private final List<String> chosen;

    private WindowCases(Job job, List<String> chosen) {
        this.job = job;
        this.chosen = chosen;
    }

    static void main(String[] cases) {
        Job.run(job -> {
            if (job.size() != 2) {
                job.abort(2, "run this with -n 2");
            }
            WindowCases timed = new WindowCases(job, List.of(cases));
            timed.measure("allocate-close", SMALL_BYTES, true, timed::allocateAndClose);
            timed.measure("allocate-use-close", SMALL_BYTES, true, timed::allocateUseAndClose);
            timed.measureExposed();
        });
    }

    private void allocateAndClose() {
        Window.allocate(job, SMALL_BYTES).close();
    }

    private void allocateUseAndClose() {
        try (Window small = Window.allocate(job, SMALL_BYTES)) {
            small.fence();
            small.putLong(1 - job.rank(), 0, job.rank() + 1);
            small.fence();
            require(small.local().get(JAVA_LONG, 0) == 2 - job.rank(), "a put did not arrive");
        }
    }

    private void measureExposed() {
        try (Arena arena = Arena.ofShared();
                Window window = Window.expose(job, arena.allocate(MOST_BYTES, 4096))) {
            for (int bytes : new int[] {8, 4096, MOST_BYTES}) {
                MemorySegment source = arena.allocate(bytes, 4096).fill((byte) bytes);
                MemorySegment sink = arena.allocate(bytes, 4096);
                source.set(JAVA_LONG, 0, bytes);
                window.put(1, 0, source);
                window.fence();
                measure("put-exposed", bytes, false, () -> {
                    window.put(1, 0, source);
                    window.flush(1);
                });
                measure("get-exposed", bytes, false, () -> {
                    window.get(1, 0, sink);
                    window.flush(1);
                });
                window.get(1, 0, sink);
                require(sink.mismatch(source) < 0, "a get did not return what was put");
                job.barrier();
            }
        }
    }

    private void measure(String name, int bytes, boolean bothAct, Runnable step) {
        if (!chosen.isEmpty() && !chosen.contains(name)) {
            return;
        }
        boolean acts = bothAct || job.rank() == 0;
        long steps = 1;
        long compiled = 0;
        for (long spent = 0, rest = 0; rest < REST_NANOS && spent < MOST_WARM_UP_NANOS; ) {
            long nanos = nanos(step, acts ? steps : 0);
            steps *= nanos < ROUND_NANOS ? 2 : 1;
            spent += nanos;
            long before = compiled;
            compiled = job.allReduceLong(Op.SUM, JIT.getTotalCompilationTime());
            rest = compiled == before ? rest + nanos : 0;
        }
        double[] times = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            times[i] = (double) nanos(step, acts ? steps : 0) / steps;
        }
        Arrays.sort(times);
        if (job.rank() == 0) {
            IO.println(name + "," + bytes + "," + Math.round(times[ROUNDS / 2]));
        }
    }

    /** Rank 0's time for so many steps. */
    private long nanos(Runnable step, long steps) {
        job.barrier();
        long start = System.nanoTime();
        for (long i = 0; i < steps; i++) {
            step.run();
        }
        return job.allReduceLong(Op.SUM, job.rank() == 0 ? System.nanoTime() - start : 0);
    }

    private static void require(boolean holds, String failure) {
        if (!holds) {
            throw new AssertionError(failure);
        }
    }
}
