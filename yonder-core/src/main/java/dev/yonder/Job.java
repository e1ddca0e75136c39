package dev.yonder;

import dev.yonder.internal.runtime.ProcessJob;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.ThreadJob;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * One rank's handle on a job, and the team of all its ranks.
 *
 * {@snippet :
 * Job.run(job -> IO.println("rank " + job.rank() + " of " + job.size()));
 * }
 *
 * <p>Under {@code yonder run}, {@code mpiexec}, {@code mpirun} or {@code srun}, each process is one rank. Ranks that
 * something else starts meet through the {@code yonder.rendezvous} settings. With neither, the job has one rank; or, if
 * {@code yonder.ranks} is set, this process starts that many copies of its own command as the ranks, and exits with their
 * status. Every method is thread-safe.
 */
public final class Job extends Team {
    private final Rank self;

    private Job(Rank self) {
        super(self.job());
        this.self = self;
    }

    /**
     * Joins the job, runs the program on the calling thread, and leaves. Collective; waits. An exception from the program
     * ends the whole job: a launcher shows it and ends every rank, and with no launcher it is rethrown. A process that
     * cannot reach its launcher or rendezvous prints why and exits, where {@link #join()} would throw.
     */
    public static void run(Program program) {
        run(JobOptions.defaults(), program);
    }

    /** Like {@link #run(Program)}, with options. */
    public static void run(JobOptions options, Program program) {
        Objects.requireNonNull(program, "program");
        ProcessJob.run(options::settings, rank -> program.run(new Job(rank)));
    }

    /**
     * Runs a job whose ranks are threads of this JVM, and waits for its end. It needs no JVM flag and never exits the
     * process. The first failure ends the other ranks and is rethrown, wrapped in a {@code YonderException} if it is
     * checked.
     */
    public static void runInProcess(int ranks, Program program) {
        runInProcess(ranks, JobOptions.defaults(), program);
    }

    /** Like {@link #runInProcess(int, Program)}, with options. */
    public static void runInProcess(int ranks, JobOptions options, Program program) {
        Objects.requireNonNull(program, "program");
        ThreadJob.run(ranks, options.settings(), rank -> program.run(new Job(rank)));
    }

    /** Joins the job, for services and frameworks that own the control flow. Collective; waits. {@link #close} leaves. */
    public static Job join() {
        return join(JobOptions.defaults());
    }

    /** Like {@link #join()}, with options. */
    public static Job join(JobOptions options) {
        return new Job(ProcessJob.join(options.settings()));
    }

    /**
     * Ends the whole job at once, and never returns. Not collective. In {@link #runInProcess} it throws instead of ending
     * the process.
     *
     * @param status the job's exit status, from 0 to 255
     * @param reason shown to the user
     */
    public void abort(int status, String reason) {
        if (status < 0 || status > 255) {
            throw new IllegalArgumentException("an exit status is from 0 to 255, not " + status);
        }
        self.abort(status, Objects.requireNonNull(reason, "reason"));
    }

    /** {@return the ranks that this rank knows to have died, in order} Not collective; never waits. */
    public int[] failedRanks() {
        return self.engine().roster().dead();
    }

    /**
     * Has a listener told of each rank that dies or has died, once. Each call runs on a thread of its own, and may wait. Not
     * collective; never waits.
     */
    public void onFailure(IntConsumer listener) {
        self.onFailure(Objects.requireNonNull(listener, "listener"));
    }

    /**
     * Leaves the job. Waits, serving this rank's windows and handlers, until every rank has left or died, so nothing that
     * was sent is lost. A peer that waits for a call of this rank throws. Can be repeated.
     */
    @Override
    public void close() {
        self.close();
    }
}
