package dev.yonder.internal.runtime.failure;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Spreads the news that the job has failed, where no launcher will end the processes. The rank on which the failure
 * began tells all others. Every rank that hears of it tells the peers that it knows, which acknowledges the notice and
 * still spreads it if the first rank dies. Guarded by the engine lock.
 */
public final class FailureNotices {
    private static final int FAILED = FrameTable.RUNTIME + 12;

    /** How long a rank waits for its peers' acknowledgements. Only a paused peer takes this long. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final Engine engine;
    private final BitSet told = new BitSet();
    private boolean spreading;
    private boolean withheld;
    private long startNanos;

    public FailureNotices(Engine engine) {
        this.engine = engine;
        engine.frames().register(FAILED, this::hear);
        engine.onInspection(this::tellKnownPeers);
    }

    private void hear(Frame frame) {
        if (frame.word(0) < 0 || frame.word(0) >= engine.size()) {
            throw frame.malformed("reports a failure of rank " + frame.word(0));
        }
        engine.roster().excuse(frame.source());
        engine.fail(new ReportedFailure((int) frame.word(0), (int) frame.word(1), frame.text()));
    }

    /** Keeps the failure from the peers, since it is this rank's alone. */
    public void withhold() {
        withheld = true;
    }

    /**
     * Tells the peers of the engine's failure, and waits a while for their answers. Can be repeated. With no lock.
     *
     * @return whether all that live have answered
     */
    public boolean spread() {
        return await(this::isAnswered);
    }

    /**
     * Waits a while for the end of the rank on which the failure began. It may still be telling others, and a launcher that
     * saw this rank end would end that one too. With no lock.
     */
    public void awaitEndOf(int origin) {
        await(() -> {
            engine.progress();
            return engine.roster().hasStopped(origin);
        });
    }

    private boolean await(BooleanSupplier underLock) {
        long start = engine.locked(this::begin);
        // An interrupt would make each pause end at once.
        boolean interrupted = Thread.interrupted();
        try {
            while (!engine.locked(underLock::getAsBoolean)) {
                if (System.nanoTime() - start > PATIENCE_NANOS || engine.locked(this::isSilent)) {
                    return false;
                }
                LockSupport.parkNanos(STEP_NANOS);
            }
            return true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long begin() {
        Throwable failure = engine.failure();
        if (!spreading && failure != null) {
            spreading = true;
            startNanos = System.nanoTime();
            // Rank 0 always tells every rank. Otherwise the end of its rendezvous would look like its death, also to
            // ranks that it never talked to.
            if (engine.rank() == 0 || ReportedFailure.originOf(failure, engine.rank()) == engine.rank()) {
                for (int rank = 0; rank < engine.size(); rank++) {
                    tell(rank);
                }
            }
            tellKnownPeers();
        }
        return startNanos;
    }

    /** A peer that turns up later would wait for this rank, so this is repeated until the rank stops. */
    private void tellKnownPeers() {
        if (spreading) {
            for (Peer peer : List.copyOf(engine.directory().all())) {
                tell(peer.rank());
            }
        }
    }

    private void tell(int rank) {
        Throwable failure = engine.failure();
        if (failure == null
                || isSilent()
                || rank == engine.rank()
                || told.get(rank)
                || engine.roster().isDead(rank)) {
            return;
        }
        told.set(rank);
        try {
            Peer peer = engine.peer(rank);
            peer.post(
                    FAILED,
                    ReportedFailure.reasonOf(failure),
                    ReportedFailure.originOf(failure, engine.rank()),
                    ReportedFailure.statusOf(failure));
            peer.push();
        } catch (RuntimeException outOfReach) {
            // This peer is unreachable. It learns of the failure from the other ranks, which must still be told, or
            // sees this rank die.
        }
    }

    private boolean isSilent() {
        return withheld || engine.isFinishing() || engine.isClosed();
    }

    /**
     * Whether every peer that was told has acknowledged. This drives progress itself, since it may be a progress thread
     * that failed.
     */
    private boolean isAnswered() {
        engine.progress();
        return !withheld
                && told.stream()
                        .allMatch(rank -> engine.roster().isDead(rank)
                                || (engine.roster().isExcused(rank)
                                        && !engine.peer(rank).isBackedUp()));
    }
}
