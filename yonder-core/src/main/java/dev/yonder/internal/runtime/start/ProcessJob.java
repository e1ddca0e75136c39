package dev.yonder.internal.runtime.start;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.detect.Launchers;
import dev.yonder.internal.bootstrap.inprocess.InProcessJob;
import dev.yonder.internal.launch.ExitNotice;
import dev.yonder.internal.launch.SelfLaunch;
import dev.yonder.internal.launch.StrayThreads;
import dev.yonder.internal.platform.OwnProcess;
import dev.yonder.internal.runtime.GuestPolicy;
import dev.yonder.internal.runtime.JoinedJobs;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.failure.AbortedException;
import dev.yonder.internal.runtime.wireup.TransportSelector;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process's way into a job: as a launcher's rank, as the launcher of its own copies, or as the only rank. */
public final class ProcessJob {
    private ProcessJob() {}

    /** Joins as a guest of this process: nothing that happens to the job ends it, and nothing is left after closing. */
    public static Rank join(Settings settings) {
        GuestPolicy guest = new GuestPolicy();
        Bootstrap bootstrap =
                Launchers.detect(settings, guest.abortHandler()).orElseGet(() -> soleGuest(settings, guest));
        try {
            Rank rank = Rank.join(bootstrap, settings, new TransportSelector(settings, null, null), guest);
            rank.finalization().onClose(guest::awaitThreads);
            return rank;
        } catch (RuntimeException | Error e) {
            try {
                bootstrap.withdraw();
            } finally {
                bootstrap.abandon();
                guest.awaitThreads();
            }
            throw e;
        }
    }

    private static Bootstrap soleGuest(Settings settings, GuestPolicy guest) {
        if (settings.integer(Setting.RANKS) > 1 && !settings.is(Setting.TRANSPORT, "sim")) {
            throw new IllegalArgumentException(settings.describe(Setting.RANKS) + " has this process start copies of"
                    + " itself and then exit, which Job.join never does. Use Job.run or Job.joinAsOwner, or start the"
                    + " ranks with 'yonder run'");
        }
        return new InProcessJob(1, (status, reason) -> guest.aborted(0, status, reason)).bootstrap(0);
    }

    /** Joins as the owner of this process, which a failure of the job ends. */
    public static Rank joinAsOwner(Settings settings) {
        Optional<Bootstrap> launcher = Launchers.detect(settings);
        try {
            if (launcher.isEmpty()) {
                return joinAlone(settings);
            }
            Bootstrap bootstrap = launcher.get();
            Rank rank = joinLaunched(bootstrap, settings, new JobAborter(bootstrap), false);
            // A process that joins at a rendezvous may be a server, whose threads are meant to run on.
            if (settings.text(Setting.RENDEZVOUS_ADDRESS).isEmpty()) {
                rank.finalization().onClose(() -> StrayThreads.watch(bootstrap.rank()));
            }
            return rank;
        } catch (RuntimeException e) {
            launcher.ifPresent(Bootstrap::withdraw);
            throw e;
        }
    }

    /** Throws if another launcher started this process as one of several, each of which would start a job of its own. */
    public static void requireSoleLauncher(Settings settings) {
        Launchers.requireNoSiblings(settings, System.getenv());
    }

    /** With {@code restartable}, the body runs anew after each death, for as long as dead ranks are replaced. */
    public static void run(Supplier<Settings> reading, RankBody body, boolean restartable) {
        boolean again;
        do {
            again = runOnce(reading, body, restartable);
        } while (again);
    }

    /**
     * Runs the body once, and returns whether to run it again. A rank that cannot reach its launcher prints the reason
     * itself and exits.
     */
    private static boolean runOnce(Supplier<Settings> reading, RankBody body, boolean restartable) {
        Settings settings = null;
        Optional<Bootstrap> launcher;
        try {
            settings = reading.get();
            launcher = Launchers.detect(settings);
        } catch (YonderException | IllegalArgumentException e) {
            if (settings == null && System.getenv(Setting.RENDEZVOUS_ADDRESS.variable()) == null) {
                throw e;
            }
            System.err.println("yonder: " + e.getMessage());
            System.exit(1);
            return false;
        }
        if (launcher.isPresent()) {
            return runLaunched(
                    launcher.get(),
                    settings,
                    body,
                    restartable && launcher.get().replacesRanks());
        } else if (settings.is(Setting.TRANSPORT, "sim")) {
            runSimulated(settings, body);
        } else {
            runAlone(joinAlone(settings), body);
        }
        return false;
    }

    private static Rank joinLaunched(Bootstrap bootstrap, Settings settings, JobAborter aborter, boolean restarts) {
        ExitNotice.arrange();
        return Rank.join(
                bootstrap, settings, new TransportSelector(settings, null, null), new OwnerPolicy(aborter, restarts));
    }

    /** Tells whether the body is to run again. */
    private static boolean runLaunched(Bootstrap bootstrap, Settings settings, RankBody body, boolean restarts) {
        JobAborter aborter = new JobAborter(bootstrap);
        Rank rank = null;
        try {
            if (restarts) {
                Restarts.publishProgram(bootstrap, settings);
            }
            rank = joinLaunched(bootstrap, settings, aborter, restarts);
            aborter.alsoAbort(rank.joinedJobs());
            if (restarts) {
                Restarts.requireSameProgram(rank);
                rank.finalization().leavingEndsProgram(true);
            }
            body.run(rank);
            rank.joinedJobs().leave();
            if (restarts && Restarts.isUnfinished(rank)) {
                return true;
            }
            StrayThreads.watch(bootstrap.rank());
        } catch (Throwable failure) {
            try {
                if (restarts && failure instanceof Exception thrown && Restarts.recover(bootstrap, rank, thrown)) {
                    return true;
                }
                fail(bootstrap, aborter, failure, rank);
            } catch (VirtualMachineError | LinkageError heapIsFull) {
                aborter.abort(failure, rank);
            }
        }
        return false;
    }

    private static void fail(Bootstrap bootstrap, JobAborter aborter, Throwable failure, @Nullable Rank rank) {
        if (failure instanceof PeerFailedException lost && OwnProcess.isShuttingDown()) {
            // The peer got the same SIGTERM as this rank, and exited first. An abort would make the launcher kill the
            // ranks that are still saving their state, and a shutdown hook may be waiting for this thread to end.
            Thread.currentThread().setUncaughtExceptionHandler((_, _) -> {});
            throw lost;
        }
        if (rank != null
                && failure instanceof YonderException
                && rank.joinedJobs().isEvicted()) {
            // The job has gone on without this rank, and an abort would end it.
            System.err.println("yonder: " + failure.getMessage());
            System.exit(1);
        }
        if (rank == null && (failure instanceof YonderException || failure instanceof IllegalArgumentException)) {
            // The program has not begun, so the message is all that there is to know.
            bootstrap.abort(1, String.valueOf(failure.getMessage()));
        }
        aborter.abort(failure, rank);
    }

    private static void runSimulated(Settings settings, RankBody body) {
        try {
            ThreadJob.run(settings.integer(Setting.RANKS), settings, body);
        } catch (AbortedException e) {
            e.exit();
        }
    }

    private static Rank joinAlone(Settings settings) {
        int ranks = settings.integer(Setting.RANKS);
        if (ranks > 1 && !settings.is(Setting.TRANSPORT, "sim")) {
            System.exit(SelfLaunch.run(ranks, Duration.ofNanos(settings.number(Setting.SHUTDOWN_GRACE))));
        }
        Bootstrap bootstrap =
                new InProcessJob(1, (status, reason) -> new AbortedException(status, reason).exit()).bootstrap(0);
        // The program may be blocked outside Yonder, and would then never hear of it.
        return Rank.join(
                bootstrap,
                settings,
                new TransportSelector(settings, null, null),
                failure ->
                        System.getLogger("dev.yonder").log(System.Logger.Level.ERROR, "the job has failed", failure));
    }

    private static void runAlone(Rank rank, RankBody body) {
        try {
            body.run(rank);
            rank.joinedJobs().leave();
        } catch (Exception e) {
            throw JoinedJobs.unchecked(e);
        } finally {
            rank.joinedJobs().stop();
        }
    }
}
