package dev.yonder.internal.bootstrap.address;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.util.stream.IntStream;

/** A process of a job of three whose rank 0 dies. The survivors admit a newcomer, and all print their hosts. */
final class Replacer {
    private Replacer() {}

    public static void main(String[] arguments) {
        Job.run(first -> {
            Job job = first;
            if (first.veterans() == 0) {
                if (first.rank() == 0) {
                    first.receive(1, 0, new int[0]);
                    first.receive(2, 0, new int[0]);
                    Runtime.getRuntime().halt(0);
                }
                first.send(0, 0, new int[0]);
                job = first.shrink().admit(1);
                first.close();
            }
            try (Window window = Window.allocate(job, Long.BYTES)) {
                window.accumulateLong(0, 0, Op.SUM, job.rank() + 1);
                window.fence();
                IO.println("sum " + window.getLong(0, 0) + " on hosts "
                        + IntStream.range(0, 3).mapToObj(job::hostOf).toList());
            }
        });
    }
}
