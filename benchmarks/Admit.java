import dev.yonder.Entrance;
import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import java.util.Locale;
import java.util.UUID;

/** Times a ping-pong between two ranks as they were started, and again in a job in which rank 0 has admitted rank 1. */
final class Admit {
    private static final int ADMISSIONS = 20;

    static void main() {
        Job.run(job -> {
            if (job.size() != 2) {
                job.abort(2, "run this with -n 2");
            }
            double before = Shrink.medianNanos(job);
            Team alone = job.split(job.rank(), 0);
            String secret = job.broadcast(0, UUID.randomUUID().toString(), Codec.of(String.class));
            Entrance entrance = Entrance.open(job, "localhost:0", secret);
            String address = job.broadcast(0, entrance.address(), Codec.of(String.class));

            double[] millis = new double[ADMISSIONS];
            Job merged = job;
            for (int i = 0; i < ADMISSIONS; i++) {
                if (i > 0) {
                    merged.close();
                }
                job.barrier();
                long start = System.nanoTime();
                merged = job.rank() == 0 ? alone.admit(1, entrance) : alone.connect(address, secret);
                millis[i] = (System.nanoTime() - start) / 1e6;
            }
            job.close();
            double after = Shrink.medianNanos(merged);
            if (merged.rank() == 0) {
                System.out.printf("%-7s %15s%n", "", "ns a round trip");
                System.out.printf(Locale.ROOT, "%-7s %15.0f%n%-7s %15.0f%n", "before", before, "after", after);
                System.out.printf(Locale.ROOT, "after an admission, over before: %.2f%n", after / before);
                System.out.printf(
                        Locale.ROOT,
                        "ms for the first admission %.0f, and for the last %.0f%n",
                        millis[0],
                        millis[ADMISSIONS - 1]);
            }
        });
    }
}
