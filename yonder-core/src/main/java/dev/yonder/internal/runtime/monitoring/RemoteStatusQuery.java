package dev.yonder.internal.runtime.monitoring;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.observe.status.Formatting;
import dev.yonder.internal.observe.status.JobStatus;
import dev.yonder.internal.observe.status.RemoteRankStatus;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** One status query over {@link StatusFrames}, on the rank that asks. Guarded by the engine lock. */
final class RemoteStatusQuery {
    private static final long PAUSE_NANOS = 10_000_000;

    private final Engine engine;
    private final long number;
    private final JobStatus status;
    private final BitSet awaited = new BitSet();
    private final Map<Integer, String> pieces = new HashMap<>();

    RemoteStatusQuery(Engine engine, long number) {
        this.engine = engine;
        this.number = number;
        this.status = new JobStatus(engine.size());
    }

    long number() {
        return number;
    }

    /** Gives a title, and what {@link JobStatus} says. With no lock. */
    List<String> run(RemoteRankStatus own, long uptimeNanos) {
        engine.run(() -> status.add(own));
        for (int rank = 0; rank < engine.size(); rank++) {
            int asked = rank;
            engine.run(() -> ask(asked));
        }
        long deadline = System.nanoTime() + JobStatus.PATIENCE.toNanos();
        while (!engine.locked(this::isAnswered) && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        // Later answers are dropped, so the status can be read with no lock.
        engine.run(() -> {
            awaited.stream()
                    .forEach(rank -> status.markAbsent(rank, JobStatus.SILENT + ", or its host is out of reach"));
            awaited.clear();
        });
        List<String> lines = new ArrayList<>();
        lines.add(engine.size() + (engine.size() == 1 ? " rank" : " ranks") + ", joined " + Formatting.time(uptimeNanos)
                + " ago");
        Throwable failure = engine.failure();
        if (failure != null) {
            lines.add(Formatting.printable("the job has failed: " + failure));
        }
        lines.addAll(status.lines());
        return lines;
    }

    private void ask(int rank) {
        if (rank == engine.rank()) {
            return;
        }
        awaited.set(rank);
        try {
            if (!isOver(rank)) {
                engine.peer(rank).postStatus(StatusFrames.ASK, "", number);
                engine.summonProgress();
            }
        } catch (YonderException outOfReach) {
            awaited.clear(rank);
            status.markAbsent(rank, "cannot be asked: " + outOfReach.getMessage());
        }
    }

    void hear(int rank, String piece, boolean more) {
        if (!awaited.get(rank)) {
            return;
        }
        String text = pieces.merge(rank, piece, String::concat);
        if (!more) {
            awaited.clear(rank);
            try {
                status.add(RemoteRankStatus.decode(text));
            } catch (IllegalArgumentException garbled) {
                status.markAbsent(rank, "cannot be understood: " + garbled.getMessage());
            }
        }
    }

    private boolean isAnswered() {
        for (int rank : awaited.stream().filter(this::isOver).toArray()) {
            awaited.clear(rank);
            status.markAbsent(rank, engine.roster().isDead(rank) ? "has died" : "has just ended");
        }
        return awaited.isEmpty();
    }

    private boolean isOver(int rank) {
        return engine.roster().isDead(rank) || engine.isFinishing() || engine.isClosed();
    }
}
