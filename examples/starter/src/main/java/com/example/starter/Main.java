package com.example.starter;

import dev.yonder.Job;
import java.util.Arrays;
import java.util.Random;

/** Every rank throws dice. Run it with {@code -Dyonder.ranks=4} among the JVM's options. */
public final class Main {
    private static final int FACES = 6;
    private static final int THROWS = 6_000;

    private Main() {}

    public static void main(String[] arguments) {
        Job.run(job -> {
            int[] faces = new Random(job.rank()).ints(THROWS, 0, FACES).toArray();
            long[] counts = Histogram.count(job, FACES, faces);
            if (job.rank() == 0) {
                System.out.println(job.size() + " ranks threw " + Arrays.toString(counts));
            }
        });
    }
}
