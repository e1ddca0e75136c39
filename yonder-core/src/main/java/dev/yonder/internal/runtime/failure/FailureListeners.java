package dev.yonder.internal.runtime.failure;

import dev.yonder.internal.channel.Engine;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;

/** The program's listeners for ranks that die or fail the job. Each is told of each such rank once, on a new thread. */
public final class FailureListeners {
    private final Engine engine;

    // Guarded by the engine lock.
    private final List<IntConsumer> listeners = new ArrayList<>();
    private final Set<Integer> failed = new LinkedHashSet<>();

    public FailureListeners(Engine engine) {
        this.engine = engine;
        engine.roster().listen((rank, died) -> {
            // The ranks of a failed job stop without leaving. That looks like a death, but the listeners are not told
            // of it.
            if (died && engine.failure() == null) {
                tell(rank);
            }
        });
    }

    /** The listener also hears of the ranks that have failed so far. */
    public void add(IntConsumer listener) {
        engine.run(() -> {
            listeners.add(listener);
            failed.forEach(rank -> call(listener, rank));
        });
    }

    /** Under the engine lock. */
    public void tell(int rank) {
        if (failed.add(rank)) {
            listeners.forEach(listener -> call(listener, rank));
        }
    }

    private void call(IntConsumer listener, int rank) {
        Thread.ofVirtual().name("yonder-failure-" + engine.rank()).start(() -> listener.accept(rank));
    }
}
