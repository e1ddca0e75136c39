package dev.yonder.internal.channel;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A rank's long waits that are not asleep, because they keep serving peers or spin on a stripe's lock. Needs no lock.
 */
public final class AwakeWaits {
    private final Map<Thread, ThreadWait> waits = new ConcurrentHashMap<>();

    AwakeWaits() {}

    /** Lists the calling thread until it calls {@link #remove}. */
    public void add(Wait wait, long sinceNanos) {
        waits.put(Thread.currentThread(), new ThreadWait(Thread.currentThread(), wait, sinceNanos, false));
    }

    public void remove() {
        waits.remove(Thread.currentThread());
    }

    /** A live view. One of them may have gone to sleep since, and is then among the {@link Sleepers} too. */
    public Collection<ThreadWait> all() {
        return waits.values();
    }
}
