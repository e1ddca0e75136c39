package dev.yonder.cli.faults;

import dev.yonder.Job;

/** A restartable program that closes its job, as it would after an admission. Rank 1 then throws. */
final class EarlyClosingProgram {
    private EarlyClosingProgram() {}

    public static void main(String[] arguments) {
        Job.runRestartable(job -> {
            int rank = job.rank();
            job.close();
            if (rank == 1) {
                throw new IllegalStateException("no death");
            }
        });
    }
}
