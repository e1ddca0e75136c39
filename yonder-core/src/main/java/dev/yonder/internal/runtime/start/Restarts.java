package dev.yonder.internal.runtime.start;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.platform.OwnProcess;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides when a rank of a restartable program goes back to its launcher or rendezvous, to meet a dead rank's replacement. */
final class Restarts {
    /** How long to wait for the news of a death. A call may fail because of one just before this rank is told of it. */
    private static final long NEWS_NANOS = 2_000_000_000L;

    private static final String RETURNED = "returned";

    /** How many restartable programs have returned in this process, by its rank and its rendezvous. */
    private static final Map<String, Integer> RETURNS = new ConcurrentHashMap<>();

    private Restarts() {}

    /**
     * Publishes how many restartable programs have returned in this process, so that the ranks can check that they run
     * the same one. Call this before joining.
     */
    static void publishProgram(Bootstrap bootstrap, Settings settings) {
        bootstrap.put(RETURNED, returns(bootstrap, settings));
    }

    /**
     * Ends the job if the next rank is at another program. A replacement begins {@code main} at the top, and its calls would
     * be matched with those of whatever program the survivors have come to.
     */
    static void requireSameProgram(Rank rank) {
        Bootstrap bootstrap = rank.bootstrap();
        int next = (bootstrap.rank() + 1) % bootstrap.size();
        String theirs;
        try {
            theirs = bootstrap.get(next, RETURNED);
        } catch (PeerFailedException e) {
            throw e;
        } catch (YonderException notRestartable) {
            theirs = "";
        }
        if (!theirs.equals(returns(bootstrap, rank.engine().settings()))) {
            rank.abort(
                    1,
                    "ranks " + bootstrap.rank() + " and " + next + " are not in the same call of Job.runRestartable."
                            + " A replacement begins main anew, so only a process's first job can be restarted;"
                            + " start all ranks again");
        }
    }

    private static String returns(Bootstrap bootstrap, Settings settings) {
        return RETURNS.getOrDefault(place(bootstrap, settings), 0).toString();
    }

    private static String place(Bootstrap bootstrap, Settings settings) {
        return bootstrap.rank() + "@" + settings.text(Setting.RENDEZVOUS_ADDRESS);
    }

    /** Whether a failure is the loss of a rank, as when a handler lets the exception of a send escape. */
    static boolean isLoss(Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (cause instanceof PeerFailedException) {
                return true;
            }
        }
        return false;
    }

    /**
     * Leaves a job whose program has thrown, if a rank is lost, and tells whether it has. The exception may be of any kind: one
     * that has another cause comes again in the next run, and then ends the job.
     *
     * @param rank null if joining has failed
     */
    static boolean recover(Bootstrap bootstrap, @Nullable Rank rank, Exception failure) {
        if (OwnProcess.isShuttingDown() || !(rank == null ? isLoss(failure) : hasLoss(rank, failure))) {
            return false;
        }
        if (rank != null) {
            log(rank, failure.toString());
            rank.finalization().leavingEndsProgram(false);
            try {
                rank.joinedJobs().leave();
            } catch (RuntimeException unfinished) {
                // The program was interrupted while it held locks or had transfers open. If leaving fails, the peers
                // just see one more death.
                rank.joinedJobs().stop();
            }
        }
        bootstrap.withdraw();
        return true;
    }

    private static boolean hasLoss(Rank rank, Exception failure) {
        Engine engine = rank.engine();
        Wait news = Wait.until(() -> engine.roster().dead().length > 0, "the news of a death");
        try {
            return rank.isEvicted() || engine.waiting().await(news, isLoss(failure) ? NEWS_NANOS : 0);
        } catch (YonderException | IllegalStateException ended) {
            return rank.isEvicted() || news.isOver();
        }
    }

    /** Tells whether a program that has returned must run again, since another rank's never did. */
    static boolean isUnfinished(Rank rank) {
        boolean again = rank.finalization().wasCutShort() || rank.isEvicted();
        if (again) {
            log(rank, "a rank was lost before its program had returned");
        } else {
            RETURNS.merge(place(rank.bootstrap(), rank.engine().settings()), 1, Integer::sum);
        }
        return again;
    }

    private static void log(Rank rank, String cause) {
        System.getLogger("dev.yonder")
                .log(System.Logger.Level.DEBUG, "rank " + rank.engine().rank() + " runs its program again: " + cause);
    }
}
