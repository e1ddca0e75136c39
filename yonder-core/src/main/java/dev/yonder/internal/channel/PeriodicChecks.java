package dev.yonder.internal.channel;

import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.List;

/** Runs a rank's checks of time limits, of its peers' lives and of long waits, about ten times a second. */
final class PeriodicChecks {
    static final long PERIOD_NANOS = 100_000_000;

    private final Engine engine;
    private final List<Runnable> checks = new ArrayList<>();
    private volatile long nextNanos = System.nanoTime() + PERIOD_NANOS;

    PeriodicChecks(Engine engine) {
        this.engine = engine;
    }

    void add(Runnable check) {
        checks.add(check);
    }

    /** Needs no lock. */
    boolean isDue(long nowNanos) {
        return nowNanos - nextNanos >= 0;
    }

    /** Under the engine lock. */
    void inspect(long nowNanos) {
        nextNanos = nowNanos + PERIOD_NANOS / 10 * 9;

        if (engine.isClosed()) {
            return;
        }
        for (Transport transport : engine.directory().transports()) {
            transport.inspect(nowNanos);
        }
        if (!engine.isFinishing()) {
            List<Peer> peers = engine.directory().all();
            for (int i = 0; i < peers.size(); i++) {
                peers.get(i).inspect();
            }

            engine.roster().postWhatIsDue();
            for (int i = 0; i < engine.sleepers().count(); i++) {
                engine.sleepers().at(i).ringIfDue(nowNanos);
            }
            engine.pool().inspect();
            checks.forEach(Runnable::run);
        }
    }
}
