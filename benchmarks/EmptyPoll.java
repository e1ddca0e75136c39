import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.Team;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;

/**
 * Times a poll that finds nothing, on rank 0 of a small and of a large job, after every other rank has talked to it. The
 * ranks are threads of this JVM, and the argument is their transport.
 */
final class EmptyPoll {
    private static final int[] RANKS = {2, 128};
    private static final int WARM_UP_ROUNDS = 1;
    private static final int ROUNDS = 3;
    private static final int SAMPLES = 101;
    private static final long SAMPLE_NANOS = 5_000_000;
    private static final int POLLS_BETWEEN_CLOCKS = 1000;
    private static final int GREETING = 0;
    private static final int AWAITED = 1;

    private final CountDownLatch polled = new CountDownLatch(1);
    private final double[] samples = new double[SAMPLES];

    static void main(String[] args) {
        JobOptions options = JobOptions.defaults().with("yonder.transport", args.length == 0 ? "shm" : args[0]);
        double[][] rounds = new double[RANKS.length][ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (int i = 0; i < RANKS.length; i++) {
                EmptyPoll program = new EmptyPoll();
                Job.runInProcess(RANKS[i], options, program::run);
                rounds[i][Math.max(0, round)] = median(program.samples);
            }
        }
        System.out.printf("%6s %10s%n", "ranks", "ns a poll");
        for (int i = 0; i < RANKS.length; i++) {
            System.out.printf(Locale.ROOT, "%6d %10.1f%n", RANKS[i], median(rounds[i]));
        }
        System.out.printf(
                Locale.ROOT, "%d ranks over %d: %.2f%n", RANKS[1], RANKS[0], median(rounds[1]) / median(rounds[0]));
    }

    private void run(Job job) throws InterruptedException {
        int[] word = {job.rank()};
        MemorySegment buffer = MemorySegment.ofArray(word);
        if (job.rank() == 0) {
            for (int i = 1; i < job.size(); i++) {
                int sender = check(job.receive(Team.ANY_SOURCE, GREETING, buffer), word[0]);
                job.send(sender, GREETING, buffer);
            }
            Request<Received> pending = job.receiveAsync(Team.ANY_SOURCE, AWAITED, buffer);
            Arrays.setAll(samples, _ -> nanosEach(pending));
            word[0] = 0;
            polled.countDown();
            check(pending.await(), word[0]);
        } else {
            job.send(0, GREETING, buffer);
            job.receive(0, GREETING, buffer);
            // A wait inside the library would take the cores from rank 0.
            polled.await();
            if (job.rank() == job.size() - 1) {
                job.send(0, AWAITED, buffer);
            }
        }
    }

    /** Each message holds the rank of its sender, which this gives. */
    private static int check(Received message, int content) {
        if (content != message.rank()) {
            throw new IllegalStateException("rank " + message.rank() + " sent " + content);
        }
        return content;
    }

    private static double nanosEach(Request<?> pending) {
        long start = System.nanoTime();
        long polls = 0;
        for (; System.nanoTime() - start < SAMPLE_NANOS; polls += POLLS_BETWEEN_CLOCKS) {
            for (int i = 0; i < POLLS_BETWEEN_CLOCKS; i++) {
                if (pending.test()) {
                    throw new IllegalStateException("a receive ended before its send: " + pending.await());
                }
            }
        }
        return (double) (System.nanoTime() - start) / polls;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
