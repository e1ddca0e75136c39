package dev.yonder.internal.protocol.window;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.collective.Collectives;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each team's {@link SlabSeries} from one window's creation to the next, and ends it once a periodic check has
 * passed with no new window. Guarded by the engine lock; callers do not hold it unless a method says so.
 */
final class Slabs implements Runnable {
    private final Engine engine;
    private final Map<Key, SlabSeries> byKey = new LinkedHashMap<>();

    /** The slabs that no series needs, but whose memory was still in use. */
    private final List<Slab> unclosed = new ArrayList<>();

    /** A team's allocated windows lie in its host's memory, and the headers of its others in this rank's own. */
    record Key(Collectives team, boolean allocated) {
        // These are written out because the generated ones would slow down start-up.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && team.equals(key.team) && allocated == key.allocated;
        }

        @Override
        public int hashCode() {
            return team.hashCode();
        }
    }

    Slabs(Engine engine) {
        this.engine = engine;
        engine.onInspection(this);
    }

    /** Hands a team's series to the thread that makes a window, until {@link #giveBack}. */
    SlabSeries take(Key key) {
        SlabSeries series = engine.locked(() -> byKey.remove(key));
        return series != null ? series : new SlabSeries(this::retire);
    }

    void giveBack(Key key, SlabSeries series) {
        engine.run(() -> {
            if (engine.isRunning() && series.hasBegun()) {
                byKey.put(key, series);
            } else {
                series.end();
            }
        });
    }

    /** Closes a slab, now or as soon as no channel uses it. With or without the engine lock. */
    private void retire(Slab slab) {
        if (!slab.tryClose()) {
            engine.run(() -> unclosed.add(slab));
        }
    }

    /** Runs as a periodic check. */
    @Override
    public void run() {
        if (!byKey.isEmpty()) {
            byKey.values().removeIf(SlabSeries::endIfUnused);
        }
        if (!unclosed.isEmpty()) {
            unclosed.removeIf(Slab::tryClose);
        }
    }

    /** The number of slabs that are kept although no window is in them. Under the engine lock. */
    int spare() {
        return unclosed.size()
                + byKey.values().stream().mapToInt(SlabSeries::spare).sum();
    }

    /** Under the engine lock. */
    void stop() {
        for (SlabSeries series : byKey.values()) {
            series.end();
        }
        byKey.clear();
        run();
    }
}
