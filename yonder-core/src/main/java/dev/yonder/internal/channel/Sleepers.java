package dev.yonder.internal.channel;

import dev.yonder.internal.transport.Simulation;
import java.util.ArrayList;
import java.util.List;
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
    private int wakeUps;
    private long changes;

    Sleepers(@Nullable Simulation simulation) {
        this.simulation = simulation;
    }

    /** Registers the calling thread, which then parks until it is woken and calls {@link #remove}. */
    Sleeper add(Wait wait, long sinceNanos, boolean endless) {
        Sleeper sleeper = spare.isEmpty() ? new Sleeper(this, wait) : spare.removeLast();
        sleeper.begin(wait, sinceNanos, endless);
        changes++;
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
        changes++;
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

    int count() {
        return onCompletions.size() + onConditions.size();
    }

    Sleeper at(int index) {
        return index < onCompletions.size() ? onCompletions.get(index) : onConditions.get(index - onCompletions.size());
    }

    boolean hasConditions() {
        return !onConditions.isEmpty();
    }

    /** Changes whenever a thread is woken. */
    int wakeUps() {
        return wakeUps;
    }

    /** Grows whenever a thread falls asleep or wakes up. */
    long changes() {
        return changes;
    }

    /** The sleeping waits that are not over and began at least this long ago. Idle service threads are left out. */
    public List<ThreadWait> asleepFor(long nanos) {
        List<ThreadWait> waits = List.of();
        long now = System.nanoTime();
        for (int i = 0; i < count(); i++) {
            Sleeper sleeper = at(i);
            if (now - sleeper.sinceNanos >= nanos && !sleeper.wait.isIdle() && !sleeper.wait.isOver()) {
                waits = waits.isEmpty() ? new ArrayList<>() : waits;
                waits.add(sleeper.threadWait());
            }
        }
        return waits;
    }

    /** Makes a wait throw, if it still sleeps. */
    public void end(ThreadWait threadWait, RuntimeException abortCause) {
        for (int i = 0; i < count(); i++) {
            if (at(i).thread.equals(threadWait.thread()) && at(i).sinceNanos == threadWait.sinceNanos()) {
                at(i).end(abortCause);
            }
        }
    }

    void wakeThoseWhoseConditionHolds() {
        for (int i = 0; i < onConditions.size(); i++) {
            Sleeper sleeper = onConditions.get(i);
            if (!sleeper.isWoken() && sleeper.wait.isOver()) {
                sleeper.run();
            }
        }
    }

    void wakeAll() {
        onCompletions.forEach(Sleeper::run);
        onConditions.forEach(Sleeper::run);
    }

    void unpark(Thread thread) {
        wakeUps++;
        if (simulation != null) {
            simulation.wake(thread);
        } else {
            LockSupport.unpark(thread);
        }
    }
}
