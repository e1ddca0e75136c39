package dev.yonder.internal.channel;

import dev.yonder.internal.transport.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a rank that sleep in a wait. A completion wakes its own sleepers; any other condition is tested each time
 * the engine lock is released. Guarded by the engine lock.
 */
public final class Sleepers {
    private final @Nullable Simulation simulation;
    private final List<Sleeper> onCompletions = new ArrayList<>();
    private final ArrayList<Sleeper> onConditions = new ArrayList<>();
    private final List<Sleeper> spare = new ArrayList<>();
    private final Map<Thread, Stay> busy = new LinkedHashMap<>();
    private final Map<Thread, Stay> apart = new ConcurrentHashMap<>();
    private int wakeUps;

    Sleepers(@Nullable Simulation simulation) {
        this.simulation = simulation;
    }

    /** Registers the calling thread, which then parks until it is woken and calls {@link #remove}. */
    Sleeper add(Wait wait, long sinceNanos) {
        Sleeper sleeper = spare.isEmpty() ? new Sleeper(wait) : spare.removeLast();
        sleeper.thread = Thread.currentThread();
        sleeper.wait = wait;
        sleeper.sinceNanos = sinceNanos;
        sleeper.woken = false;
        List<Sleeper> list = listOf(wait);
        sleeper.index = list.size();
        list.add(sleeper);
        if (wait instanceof Completion<?> completion) {
            completion.listen(sleeper);
        }
        if (simulation != null) {
            simulation.aboutToRest();
        }
        return sleeper;
    }

    void remove(Sleeper sleeper) {
        List<Sleeper> list = listOf(sleeper.wait);
        Sleeper last = list.removeLast();
        if (last != sleeper) {
            last.index = sleeper.index;
            list.set(last.index, last);
        }
        if (sleeper.wait instanceof Completion<?> completion) {
            completion.forget(sleeper);
        }
        if (simulation != null) {
            simulation.running(sleeper.thread);
        }
        spare.add(sleeper);
    }

    private List<Sleeper> listOf(Wait wait) {
        return wait instanceof Completion ? onCompletions : onConditions;
    }

    boolean hasConditions() {
        return !onConditions.isEmpty();
    }

    /** Changes whenever a thread is woken. */
    int wakeUps() {
        return wakeUps;
    }

    void wakeThoseWhoseConditionHolds() {
        for (int i = 0; i < onConditions.size(); i++) {
            Sleeper sleeper = onConditions.get(i);
            if (!sleeper.woken && sleeper.wait.isOver()) {
                sleeper.run();
            }
        }
    }

    void wakeAll() {
        onCompletions.forEach(Sleeper::run);
        onConditions.forEach(Sleeper::run);
    }

    /** Lists the calling thread, which waits without sleeping, until it calls {@link #removeBusy}. */
    void addBusy(Wait wait, long sinceNanos) {
        busy.put(Thread.currentThread(), new Stay(wait, sinceNanos));
    }

    void removeBusy() {
        busy.remove(Thread.currentThread());
    }

    /** Lists the calling thread, whose wait must keep clear of the engine lock, until {@link #removeApart}. With no lock. */
    public void addApart(Wait wait, long sinceNanos) {
        apart.put(Thread.currentThread(), new Stay(wait, sinceNanos));
    }

    public void removeApart() {
        apart.remove(Thread.currentThread());
    }

    /** What the sleeping and the long busy threads wait for, leaving out service threads that wait for work. */
    public List<Sleep> snapshot(long nowNanos) {
        Map<Thread, Stay> stays = new LinkedHashMap<>(busy);
        for (List<Sleeper> list : List.of(onCompletions, onConditions)) {
            list.forEach(sleeper -> stays.put(sleeper.thread, new Stay(sleeper.wait, sleeper.sinceNanos)));
        }
        stays.putAll(apart);
        List<Sleep> sleeps = new ArrayList<>();
        stays.forEach((thread, stay) -> {
            Wait wait = stay.awaited;
            if (!wait.isIdle() && !wait.isOver()) {
                sleeps.add(new Sleep(
                        thread, wait.describe(), wait.awaitedRank(), wait.isForLock(), nowNanos - stay.sinceNanos));
            }
        });
        return sleeps;
    }

    /** One thread's wait, at one moment. */
    public record Sleep(Thread thread, String description, int awaitedRank, boolean forLock, long nanos) {}

    private record Stay(Wait awaited, long sinceNanos) {}

    final class Sleeper extends Completion.Listener {
        private Thread thread = Thread.currentThread();
        private Wait wait;
        private long sinceNanos;
        private int index;
        private volatile boolean woken;

        private Sleeper(Wait wait) {
            this.wait = wait;
        }

        /** Tells a wake-up from a spurious return of park, and survives a permit that the engine lock used up. */
        boolean isWoken() {
            return woken;
        }

        @Override
        void run() {
            woken = true;
            wakeUps++;
            if (simulation != null) {
                simulation.wake(thread);
            } else {
                LockSupport.unpark(thread);
            }
        }
    }
}
