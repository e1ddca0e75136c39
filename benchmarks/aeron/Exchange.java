import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntConsumer;

/**
 * The work and the timing that both contenders share. The origin sends 8-byte numbers. The target adds up those that are
 * not negative, and answers a negative one with the sum less that number, so every answer checks all that came before.
 */
final class Exchange {
    private static final long WARM_UP_NANOS = 10_000_000_000L;
    private static final long ROUND_NANOS = 20_000_000;
    private static final int ROUNDS = 9;
    private static final int ROUND_TRIPS = 1_000;
    private static final int STREAM_MESSAGES = 100_000;

    private final Link link;
    private long sum;

    /** The origin's way to the target. */
    interface Link {
        /** Sends a number that gets no answer. */
        void send(long number);

        /** Sends a negative number, and waits for the answer. */
        long ask(long number);
    }

    Exchange(Link link) {
        this.link = link;
    }

    /** Prints {@code case,bytes,ns} rows. */
    void measure() {
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
            roundTrips(10 * ROUND_TRIPS);
            stream(STREAM_MESSAGES);
        }
        System.out.println("case,bytes,ns");
        report("round-trip", this::roundTrips, ROUND_TRIPS);
        report("stream", this::stream, STREAM_MESSAGES);
    }

    private void roundTrips(int count) {
        for (int i = 1; i <= count; i++) {
            check(i);
        }
    }

    private void stream(int count) {
        for (int i = 0; i < count; i++) {
            link.send(i);
        }
        sum += (long) count * (count - 1) / 2;
        check(1);
    }

    private void check(long salt) {
        long answer = link.ask(-salt);
        if (answer != sum + salt) {
            throw new IllegalStateException("the target answered " + answer + ", not " + (sum + salt));
        }
    }

    private static void report(String name, IntConsumer work, int count) {
        double[] rounds = new double[ROUNDS];
        Arrays.setAll(rounds, _ -> nanosEach(work, count));
        Arrays.sort(rounds);
        System.out.printf(Locale.ROOT, "%s,8,%.2f%n", name, rounds[ROUNDS / 2]);
    }

    private static double nanosEach(IntConsumer work, int count) {
        long start = System.nanoTime();
        long done = 0;
        long nanos;
        do {
            work.accept(count);
            done += count;
            nanos = System.nanoTime() - start;
        } while (nanos < ROUND_NANOS);
        return (double) nanos / done;
    }
}
