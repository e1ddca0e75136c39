package dev.yonder.internal.channel;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells for how long all of a rank's waits have slept with nothing happening. It reads counters that are kept anyway, and only
 * when it is asked. Guarded by the engine lock.
 */
public final class StallDetector {
    private final Engine engine;
    private long mark = -1;
    private long sinceNanos;

    public StallDetector(Engine engine) {
        this.engine = engine;
    }

    /** Looks at the rank, and gives the time since the first look that found it as it is now. */
    public long look(long nowNanos) {
        long now = engine.sleepers().changes() + engine.roster().membership().number();
        List<Peer> peers = engine.directory().all();
        for (int i = 0; i < peers.size(); i++) {
            now += peers.get(i).workSent();
        }
        if (now != mark || engine.driver().hasTasks()) {
            mark = now;
            sinceNanos = nowNanos;
        }
        return nowNanos - sinceNanos;
    }

    /** Whether a thread waits without sleeping, or is about to wake. */
    public boolean isAnyAwake() {
        Sleepers sleepers = engine.sleepers();
        Set<Thread> asleep = new HashSet<>();
        for (int i = 0; i < sleepers.count(); i++) {
            if (sleepers.at(i).isAboutToWake()) {
                return true;
            }
            asleep.add(sleepers.at(i).thread);
        }
        return engine.awakeWaits().all().stream().anyMatch(threadWait -> !asleep.contains(threadWait.thread()));
    }

    /** Names the stretch of stillness that the last look found. Two looks that give the same had nothing between them. */
    public long stretch() {
        return sinceNanos;
    }
}
