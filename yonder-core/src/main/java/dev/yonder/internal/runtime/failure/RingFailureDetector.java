package dev.yonder.internal.runtime.failure;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Roster;

/**
 * Keeps a link to the next live rank, in a job that has no launcher to report deaths. Some rank thus notices each death and
 * spreads the news, even if nobody has sent anything to the victim. Guarded by the engine lock.
 */
public final class RingFailureDetector implements Roster.Listener {
    private final Engine engine;

    private RingFailureDetector(Engine engine) {
        this.engine = engine;
    }

    public static void start(Engine engine) {
        RingFailureDetector watch = new RingFailureDetector(engine);
        engine.run(() -> {
            engine.roster().listen(watch);
            watch.watchNext();
        });
    }

    @Override
    public void lost(int rank, boolean died) {
        watchNext();
    }

    private void watchNext() {
        int next = (engine.rank() + 1) % engine.size();
        while (engine.roster().isDead(next)) {
            next = (next + 1) % engine.size();
        }
        if (engine.isRunning() && !engine.isFinishing()) {
            engine.roster().watch(next);
        }
    }
}
