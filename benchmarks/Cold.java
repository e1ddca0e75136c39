import dev.yonder.Job;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/**
 * Times what two ranks lose to warming up, as they exchange 16 doubles with {@code sendAndReceive} from a cold JVM. The
 * argument is the length of the run in seconds.
 */
final class Cold {
    private static final int DOUBLES = 16;
    private static final int BLOCK = 1000;
    private static final int DEFAULT_SECONDS = 6;

    /** A block lasts well over 10 µs, so this many a second are never reached. */
    private static final int MOST_BLOCKS_A_SECOND = 100_000;

    private final Job job;
    private final double[] sent = new double[DOUBLES];
    private final double[] received = new double[DOUBLES];

    /** The time since the start at which each count of blocks was done. */
    private final long[] nanosAfter;

    private int blocks;

    private Cold(Job job, int seconds) {
        this.job = job;
        nanosAfter = new long[seconds * MOST_BLOCKS_A_SECOND];
    }

    static void main(String[] args) {
        int seconds = args.length == 0 ? DEFAULT_SECONDS : Integer.parseInt(args[0]);
        Job.run(job -> {
            if (job.size() != 2 || seconds < 1) {
                job.abort(2, "run this with -n 2, for 1 second or more");
            }
            Cold program = new Cold(job, seconds);
            program.measure(seconds * 1_000_000_000L);
            if (job.rank() == 0) {
                program.print();
            }
        });
    }

    /** Rank 0 marks the last block in its data, since another kind of call would give the JIT more to do. */
    private void measure(long nanos) {
        double[] fromRank0 = job.rank() == 0 ? sent : received;
        job.barrier();
        long start = System.nanoTime();
        while (fromRank0[0] == 0) {
            sent[0] = nanosAfter[blocks] >= nanos ? 1 : 0;
            exchangeBlock((long) blocks * BLOCK);
            nanosAfter[++blocks] = System.nanoTime() - start;
        }
    }

    private void exchangeBlock(long firstStep) {
        int peer = 1 - job.rank();
        for (long step = firstStep; step < firstStep + BLOCK; step++) {
            sent[DOUBLES - 1] = 2 * step + 1 + job.rank();
            job.sendAndReceive(peer, 0, MemorySegment.ofArray(sent), peer, 0, MemorySegment.ofArray(received));
            if (received[DOUBLES - 1] != 2 * step + 1 + peer) {
                throw new IllegalStateException("exchange " + step + " has wrong data");
            }
        }
    }

    private void print() {
        System.out.printf("%12s %9s %15s%n", "exchanges", "until s", "ns an exchange");
        for (int from = 0, to = 1; from < blocks; from = to, to = Math.min(blocks, 4 * to)) {
            System.out.printf(
                    Locale.ROOT, "%12d %9.3f %15.0f%n", (long) to * BLOCK, nanosAfter[to] / 1e9, nanosEach(from, to));
        }
        double lateNanos = nanosEach(3 * blocks / 4, blocks);
        System.out.printf(Locale.ROOT, "an exchange in the last quarter: %.0f ns%n", lateNanos);
        System.out.printf(Locale.ROOT, "the first %d exchanges: %.3f s%n", BLOCK, nanosAfter[1] / 1e9);
        System.out.printf(
                Locale.ROOT, "lost to warming up: %.3f s%n", (nanosAfter[blocks] - lateNanos * blocks * BLOCK) / 1e9);
    }

    private double nanosEach(int fromBlock, int toBlock) {
        return (double) (nanosAfter[toBlock] - nanosAfter[fromBlock]) / (toBlock - fromBlock) / BLOCK;
    }
}
