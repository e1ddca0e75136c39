import dev.yonder.Job;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Times a ping-pong of native memory between two ranks, at each size in bytes that an argument gives. It prints a size and
 * the mean nanoseconds for one way on each line, which is what {@code fi_pingpong} reports.
 */
final class PingPong {
    private static final long WARM_UP_NANOS = 3_000_000_000L;
    private static final long TIMED_NANOS = 300_000_000;
    private static final int WARM_UP_PASSES = 10;
    private static final int BATCH = 100;

    private PingPong() {}

    public static void main(String[] sizes) {
        Job.run(job -> {
            for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
                for (String size : sizes) {
                    time(job, Integer.parseInt(size), WARM_UP_NANOS / WARM_UP_PASSES / sizes.length);
                }
            }
            for (String size : sizes) {
                double nanos = time(job, Integer.parseInt(size), TIMED_NANOS);
                if (job.rank() == 0) {
                    System.out.println(size + " " + nanos);
                }
            }
        });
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
