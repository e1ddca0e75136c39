import dev.yonder.Job;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;

/**
 * Times a ping-pong of native memory between two ranks. It warms up at the sizes in bytes that the arguments give. Then it
 * answers each size on the standard input with the mean nanoseconds for one way, which is what {@code fi_pingpong} reports.
 * Both ranks sleep between sizes, so that a peer can be timed there.
 */
final class PingPong {
    private static final long TIMED_NANOS = 300_000_000;
    private static final long TURN_NANOS = 50_000_000;
    private static final long PASS_NANOS = 1_000_000_000;
    private static final int LEAST_PASSES = 3;
    private static final int MOST_PASSES = 30;

    /** The JIT is at rest while it takes less than one part in this many of the time. */
    private static final int RESTING_SHARE = 20;

    private static final int BATCH = 100;

    private PingPong() {}

    public static void main(String[] sizes) {
        Job.run(job -> {
            warmUp(job, sizes);
            for (int bytes = nextSize(job); bytes > 0; bytes = nextSize(job)) {
                double nanos = time(job, bytes, TIMED_NANOS);
                if (job.rank() == 0) {
                    System.out.println(nanos);
                }
            }
        });
    }

    /** Runs the sizes in turn until the JIT rests, since a compiler thread takes a core from a rank. */
    private static void warmUp(Job job, String[] sizes) {
        boolean rested = false;
        for (int pass = 0; pass < LEAST_PASSES || (!rested && pass < MOST_PASSES); pass++) {
            long before = compileNanos(job);
            for (int turn = 0; turn < PASS_NANOS / TURN_NANOS; turn++) {
                time(job, Integer.parseInt(sizes[turn % sizes.length]), TURN_NANOS);
            }
            rested = (compileNanos(job) - before) * RESTING_SHARE < PASS_NANOS;
        }
    }

    private static long compileNanos(Job job) {
        return job.allReduceLong(
                Op.SUM, ManagementFactory.getCompilationMXBean().getTotalCompilationTime() * 1_000_000);
    }

    /** Gives 0 at the end of the input. */
    private static int nextSize(Job job) {
        String line = job.rank() == 0 ? IO.readln() : null;
        return (int) job.allReduceLong(Op.MAX, line == null ? 0 : Integer.parseInt(line));
    }

    private static double time(Job job, int bytes, long leastNanos) {
        MemorySegment source = Arena.ofAuto().allocate(bytes).fill((byte) (job.rank() + 1));
        MemorySegment sink = Arena.ofAuto().allocate(bytes);
        long nanos = 0;
        long ways = 0;
        while (job.allReduceLong(Op.MAX, nanos) < leastNanos) {
            long start = System.nanoTime();
            play(job, source, sink);
            nanos += System.nanoTime() - start;
            ways += 2 * BATCH;
        }
        if (sink.get(ValueLayout.JAVA_BYTE, bytes - 1) != 2 - job.rank()) {
            throw new IllegalStateException("the peer's bytes did not arrive");
        }
        return (double) nanos / ways;
    }

    private static void play(Job job, MemorySegment source, MemorySegment sink) {
        for (int i = 0; i < BATCH; i++) {
            if (job.rank() == 0) {
                job.send(1, 0, source);
                job.receive(1, 0, sink);
            } else {
                job.receive(0, 0, sink);
                job.send(0, 0, source);
            }
        }
    }
}
