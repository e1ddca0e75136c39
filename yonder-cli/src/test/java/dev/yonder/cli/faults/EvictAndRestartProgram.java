package dev.yonder.cli.faults;

import dev.yonder.Job;
import java.util.concurrent.atomic.AtomicInteger;

/** A restartable job at a rendezvous, whose rank 0 evicts rank 1 in its first run. */
final class EvictAndRestartProgram {
    private EvictAndRestartProgram() {}

    public static void main(String[] arguments) {
        AtomicInteger runs = new AtomicInteger();
        Job.runRestartable(job -> {
            if (runs.incrementAndGet() == 1) {
                if (job.rank() == 0) {
                    job.receive(1, 0, new int[0]);
                    job.evict(1);
                } else {
                    job.send(0, 0, new int[0]);
                }
            }
            job.barrier();
            IO.println("run " + runs.get() + " has " + job.size() + " ranks");
        });
    }
}
