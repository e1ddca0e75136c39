package dev.yonder.mpi.comm;

import dev.yonder.Entrance;
import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.error.YonderException;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Realm;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins a communicator's group with one of another job. One admits the other into a new job, on which the intercommunicator
 * lives. Every call is collective.
 */
public final class Bridges {
    /** What the root has found, or else the class and the text of its failure. */
    record Verdict(int errorClass, String text) {}

    private static final Codec<Verdict> VERDICT = Codec.of(Verdict.class);

    private Bridges() {}

    /** Does work at the root alone, and gives all its result or its failure. */
    public static String atRoot(Context local, int root, Supplier<String> work) {
        Team team = local.team();
        Verdict own = null;
        if (Checks.index(root, team.size(), ErrorClass.ROOT, "root") == team.rank()) {
            try {
                own = new Verdict(0, work.get());
            } catch (RuntimeException e) {
                own = new Verdict(Misuse.of(e).errorClass(), String.valueOf(e.getMessage()));
            }
        }
        Verdict verdict = team.broadcast(root, own, VERDICT);
        Checks.require(verdict.errorClass == 0, verdict.errorClass, verdict.text);
        return verdict.text;
    }

    /** Waits for one group, for any time. One rank gives the entrance. */
    public static Context accept(Context local, @Nullable Entrance entrance) {
        while (true) {
            try {
                return between(local, local.team().admit(1, entrance));
            } catch (WaitTimeoutException nobodyYet) {
                // A server may wait for its first client for longer than a job waits for its ranks.
            }
        }
    }

    public static Context connect(Context local, Port port) {
        try {
            return between(local, local.team().connect(port.address(), port.secret()));
        } catch (PeerFailedException e) {
            throw e;
        } catch (YonderException e) {
            throw new Misuse(ErrorClass.PORT, "cannot connect to " + port + ": " + e.getMessage(), e);
        }
    }

    /** Makes the intercommunicator between those who admitted others into a job and those others. */
    public static Context between(Context local, Job job) {
        Realm bridge = Realm.ofBridge(job);
        try {
            Context context = local.child(null);
            context.open(bridge, job.duplicate(), job.split(job.rank() < job.veterans() ? 0 : 1, 0));
            return context;
        } finally {
            bridge.release();
        }
    }
}
