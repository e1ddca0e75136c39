import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.error.PeerFailedException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times a ping-pong between ranks 0 and 1 before rank 2 dies, and again on the team that {@code shrink} gives. It needs 3
 * ranks and {@code --keep-going}, and the launcher exits with the dead rank's status.
 */
final class Shrink {
    private static final int VICTIM = 2;
    private static final int VICTIMS_STATUS = 9;
    private static final int WARM_UP_ROUNDS = 40;
    private static final int ROUNDS = 21;
    private static final long ROUND_NANOS = 100_000_000;
    private static final int DATA = 0;
    private static final int ORDER = 1;

    static void main() {
        Job.run(job -> {
            if (job.size() != 3) {
                job.abort(2, "run this with -n 3 --keep-going");
            }
            job.barrier();
            if (job.rank() == VICTIM) {
                job.receiveBytes(0, ORDER);
                Runtime.getRuntime().halt(VICTIMS_STATUS);
            }
            double before = medianNanos(job);
            double after = medianNanos(loseVictim(job));
            if (job.rank() == 0) {
                System.out.printf("%-7s %15s%n", "", "ns a round trip");
                System.out.printf(Locale.ROOT, "%-7s %15.0f%n%-7s %15.0f%n", "before", before, "after", after);
                System.out.printf(Locale.ROOT, "after a death and shrink, over before: %.2f%n", after / before);
            }
        });
    }

    private static Team loseVictim(Job job) {
        if (job.rank() == 0) {
            job.send(VICTIM, ORDER, MemorySegment.ofArray(new byte[1]));
        }
        try {
            job.barrier();
        } catch (PeerFailedException _) {
            Team survivors = job.shrink();
            if (survivors.size() == 2) {
                return survivors;
            }
        }
        throw new IllegalStateException("the death of rank " + VICTIM + " did not leave a team of 2");
    }

    /** Rank 0 tells rank 1 the length of each round, since rank 2 takes no part in a collective. */
    static double medianNanos(Team team) {
        double[] rounds = new double[ROUNDS];
        int[] trips = {100};
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            if (team.rank() == 0) {
                team.send(1, ORDER, MemorySegment.ofArray(trips));
            } else {
                team.receive(0, ORDER, MemorySegment.ofArray(trips));
            }
            long start = System.nanoTime();
            pingPong(team, trips[0]);
            double each = (double) (System.nanoTime() - start) / trips[0];
            rounds[Math.max(0, round)] = each;
            trips[0] = (int) Math.ceil(ROUND_NANOS / each);
        }
        Arrays.sort(rounds);
        return rounds[ROUNDS / 2];
    }

    private static void pingPong(Team team, int trips) {
        long[] word = {-1};
        MemorySegment buffer = MemorySegment.ofArray(word);
        int peer = 1 - team.rank();
        for (int message = 0; message < 2 * trips; message++) {
            if (message % 2 == team.rank()) {
                word[0] = message;
                team.send(peer, DATA, buffer);
            } else {
                team.receive(peer, DATA, buffer);
                if (word[0] != message) {
                    throw new IllegalStateException("message " + message + " holds " + word[0]);
                }
            }
        }
    }
}
