package dev.yonder.internal.runtime.start;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.protocol.active.StackTraces;
import dev.yonder.internal.runtime.JoinedJobs;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.failure.AbortedException;
import dev.yonder.internal.runtime.failure.ReportedFailure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Ends a launched job over a failure of this rank, which may be that its heap is full and stays so. */
final class JobAborter {
    private static final int FAILED = 1;

    /** G1 can only use memory again that frees a whole region, which is up to 1/1,024 of the heap and 32 MiB. */
    private static final long RESERVE_BYTES = Math.clamp(Runtime.getRuntime().maxMemory() / 1024, 1L << 20, 32L << 20);

    private final Bootstrap bootstrap;
    private final Runtime runtime = Runtime.getRuntime();
    private final FileOutputStream standardError = new FileOutputStream(FileDescriptor.err);
    private final AtomicReference<byte @Nullable []> reserve = new AtomicReference<>(new byte[(int) RESERVE_BYTES]);
    private final byte[] lastResort;
    private volatile @Nullable JoinedJobs joinedJobs;

    /** The first failure of a job that an admission has formed. The rank may have stopped by the time that it is shown. */
    private final AtomicReference<@Nullable Throwable> admittedFailure = new AtomicReference<>();

    @SuppressWarnings("UnnecessaryStringBuilder") // Linking a concatenation would lengthen every start.
    JobAborter(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
        this.lastResort = new StringBuilder("yonder: rank ")
                .append(bootstrap.rank())
                .append(" has failed with its heap too full to show where (OutOfMemoryError); see -Xmx\n")
                .toString()
                .getBytes(UTF_8);
    }

    /** Only {@code Job.run} does this. MPI leaves a larger job in the background, and the two sides then end apart. */
    void alsoAbort(JoinedJobs jobs) {
        joinedJobs = jobs;
    }

    /** No launcher knows all ranks of a job that an admission has formed, so the news of the end goes through the job. */
    void tellAdmittedJobs(Throwable cause) {
        JoinedJobs jobs = joinedJobs;
        if (jobs == null) {
            return;
        }
        for (Rank rank : jobs.admitted()) {
            // The rank that a report names has another number, or none, in each further job.
            Throwable own = cause instanceof ReportedFailure
                    ? new AbortedException(ReportedFailure.statusOf(cause), ReportedFailure.reasonOf(cause))
                    : cause;
            admittedFailure.compareAndSet(
                    null, Objects.requireNonNullElse(rank.engine().failure(), own));
            rank.announceEnd(own);
        }
    }

    /**
     * Does not return.
     *
     * @param rank one that can wait for its turn to speak, if there is one
     */
    void abort(Throwable failure, @Nullable Rank rank) {
        reserve.set(null);
        try {
            if (rank != null) {
                rank.awaitTurnToAbort();
            }
            tellAdmittedJobs(failure);
            Throwable first = admittedFailure.get();
            if (first instanceof ReportedFailure || first instanceof AbortedException) {
                bootstrap.abort(ReportedFailure.statusOf(first), "in the larger job, " + first.getMessage());
            }
            bootstrap.abort(FAILED, StackTraces.of(failure));
        } catch (OutOfMemoryError stillFull) {
            // Another thread took the reserve, or the serial collector filled it from its survivor space.
            sayLastResort();
        } catch (RuntimeException | LinkageError unableToAbort) {
            System.err.println(StackTraces.of(failure) + System.lineSeparator() + StackTraces.of(unableToAbort));
        } finally {
            // A rank that lived on would keep its peers waiting for ever.
            runtime.halt(FAILED);
        }
    }

    private void sayLastResort() {
        try {
            standardError.write(lastResort);
        } catch (IOException nobodyListens) {
            // The exit status still tells.
        }
    }
}
