package dev.yonder;

import dev.yonder.error.JobFailedException;
import dev.yonder.internal.runtime.AdmissionPort;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.start.ProcessJob;
import dev.yonder.internal.runtime.start.ThreadJob;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Objects;
import java.util.Optional;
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
 * {@code yonder.ranks} is set, {@link #run} starts that many copies of this process's command as the ranks, and exits with
 * their status. Every method is thread-safe.
 */
public final class Job extends Team {
    private final Rank self;

    Job(Rank self) {
        super(self.job());
        this.self = self;
    }

    /**
     * A newcomer first joins a small job with the processes that were started with it. That job serves only to get them
     * admitted.
     */
    private static Job enter(Rank started) {
        Settings settings = started.engine().settings();
        if (!settings.is(Setting.RENDEZVOUS_NEWCOMER, "true")) {
            return new Job(started);
        }
        try (Job own = new Job(started)) {
            return own.connect(AdmissionPort.addressOf(settings), settings.text(Setting.RENDEZVOUS_SECRET));
        }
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
        ProcessJob.run(options::settings, rank -> program.run(enter(rank)), false);
    }

    /**
     * Like {@link #run(Program)}, but outlives the death of any rank. The survivors leave the job and wait for the dead rank's
     * replacement. Then all run the program again, in a new job with the same size and the same ranks, and it resumes from
     * whatever it has saved. This returns once the program has returned on every rank of one job.
     *
     * <p>Replacements come from {@code yonder run --restart}, and at a rendezvous from whatever started the dead process.
     * Elsewhere this is {@code run}. An exception of the program still ends the job, unless a rank has died. A replacement
     * begins {@code main} anew, so make this the first job of the process.
     */
    public static void runRestartable(Program program) {
        runRestartable(JobOptions.defaults(), program);
    }

    /** Like {@link #runRestartable(Program)}, with options. */
    public static void runRestartable(JobOptions options, Program program) {
        Objects.requireNonNull(program, "program");
        ProcessJob.run(options::settings, rank -> program.run(enter(rank)), true);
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
        ThreadJob.run(ranks, options.settings(), rank -> program.run(enter(rank)));
    }

    /**
     * Joins the job as a guest of this process, for services and frameworks. Collective; waits. {@link #close} leaves.
     *
     * <p>Yonder then never ends the process. A handler's exception or an abort {@linkplain #failure fails the job} on every
     * rank: calls throw {@link JobFailedException}, {@linkplain #onFailure listeners} are told, and {@code close} returns.
     */
    public static Job join() {
        return join(JobOptions.defaults());
    }

    /** Like {@link #join()}, with options. */
    public static Job join(JobOptions options) {
        return enter(ProcessJob.join(options.settings()));
    }

    /**
     * Like {@link #join(JobOptions)}, for a program that is nothing but a rank and cannot be put inside {@link #run}, as one
     * that calls {@code MPI.Init}. A failure of the job ends this process, as it does under {@code run}.
     */
    public static Job joinAsOwner(JobOptions options) {
        return enter(ProcessJob.joinAsOwner(options.settings()));
    }

    /**
     * Ends the whole job at once, and never returns. Not collective. After {@link #join()} and in {@link #runInProcess} it
     * throws instead of ending the process.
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

    /**
     * {@return how many ranks {@linkplain Team#admit(int) admitted} the others, or 0 if this job was not formed by an
     * admission} Those ranks have the lowest numbers, so this rank is a newcomer if
     * {@code veterans() > 0 && rank() >= veterans()}. Not collective; never waits.
     */
    public int veterans() {
        return self.veterans();
    }

    /** {@return the ranks that this rank knows to have died, been evicted or left alone, in order} Not collective; never waits. */
    public int[] failedRanks() {
        return self.engine().roster().dead();
    }

    /** {@return what calls throw since the job has failed, if it has} Not collective; never waits; works after closing. */
    public Optional<JobFailedException> failure() {
        return Optional.ofNullable(self.engine().failure()).map(JobFailedException::new);
    }

    /**
     * Registers a listener that is called once for each rank that dies or has died. In a job from {@link #join()}, it
     * is also called with the rank on which a {@linkplain #failure failure of the job} began, which may be this one; no
     * deaths are reported after that. Each call runs on a thread of its own, and may wait. Not collective; never waits.
     */
    public void onFailure(IntConsumer listener) {
        self.onFailure(Objects.requireNonNull(listener, "listener"));
    }

    /**
     * Removes ranks from the job, for example because they have been paused for too long. The other ranks treat them as
     * dead. If they resume, their calls throw {@link JobFailedException}, and they cannot change any survivor's data.
     * Not collective. It waits for the survivors' processes but not for their programs, so name all ranks that may be
     * paused.
     *
     * <p>A process may be paused in the middle of a write to shared memory. So each {@linkplain Window#allocate allocated
     * window} that has such a member is closed on every survivor: its calls throw {@link
     * dev.yonder.error.PeerFailedException}, and the segments that it has handed out end. Only {@link Window#local} still
     * works, and gives that rank's part, moved to private memory.
     */
    public void evict(int... ranks) {
        self.evict(ranks.clone());
    }

    /**
     * Leaves the job while the others go on, as for a rolling restart. Not collective. It waits until this rank's writes and
     * messages have arrived and its handlers have dealt with what had come, and for no other rank to leave.
     *
     * <p>This rank's windows and handlers go with it. So the others treat it as dead, except that {@link
     * dev.yonder.error.PeerFailedException#hasLeft} is true, and a launcher sees no failure. {@link #close} then does nothing.
     */
    public void leaveAlone() {
        self.leaveAlone();
    }

    /**
     * Leaves the job. Waits, serving this rank's windows and handlers, until every rank has left or died, so nothing that
     * was sent is lost. A peer that waits for a call of this rank throws. If the job has {@linkplain #failure failed}, this
     * only frees what the rank holds, and does not throw. Can be repeated.
     */
    @Override
    public void close() {
        self.close();
    }
}
