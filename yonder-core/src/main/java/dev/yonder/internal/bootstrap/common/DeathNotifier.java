package dev.yonder.internal.bootstrap.common;

import dev.yonder.internal.bootstrap.Bootstrap.DeathListener;
import dev.yonder.internal.platform.ThreadSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Records the deaths that one rank has learned of, and tells each listener of each death once, in order. */
public final class DeathNotifier {
    private final Map<Integer, String> causes = new LinkedHashMap<>();
    private final List<DeathListener> listeners = new ArrayList<>();

    // A listener may call the bootstrap, so it must not run on the thread that reads the bootstrap's replies.
    private final Executor messenger;

    public DeathNotifier(ThreadSet threads) {

        messenger = threads.serialExecutor("yonder-deaths");
    }

    public synchronized void watch(DeathListener listener) {
        listeners.add(listener);
        causes.forEach((rank, cause) -> tell(listener, rank, cause));
    }

    public synchronized void add(int rank, String cause) {
        if (causes.putIfAbsent(rank, cause) == null) {
            listeners.forEach(listener -> tell(listener, rank, cause));
        }
    }

    /** Drops the listeners of a rank that has left. */
    public synchronized void unwatch() {
        listeners.clear();
    }

    private void tell(DeathListener listener, int rank, String cause) {
        messenger.execute(() -> listener.died(rank, cause));
    }
}
