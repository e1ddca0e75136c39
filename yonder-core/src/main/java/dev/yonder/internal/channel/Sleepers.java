package dev.yonder.internal.channel;

import dev.yonder.internal.transport.Simulation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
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
    private long changes;

    Sleepers(@Nullable Simulation simulation) {
        this.simulation = simulation;
    }

    /** Registers the calling thread, which then parks until it is woken and calls {@link #remove}. */
    Sleeper add(Wait wait, long sinceNanos, boolean endless) {
        Sleeper sleeper = spare.isEmpty() ? new Sleeper(wait) : spare.removeLast();
        sleeper.thread = Thread.currentThread();
        sleeper.wait = wait;
        sleeper.sinceNanos = sinceNanos;
        sleeper.endless = endless;
        sleeper.verdict = null;
        sleeper.alarmNanos = Waiting.FOREVER;
        sleeper.woken = false;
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

    /** Gives the exception with which the wait was {@linkplain #end ended}, if it was. */
    @Nullable
    RuntimeException remove(Sleeper sleeper) {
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
        return sleeper.verdict;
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

    /** Grows whenever a thread falls asleep or wakes up. */
    long changes() {
        return changes;
    }

    /** The waits that are not over, began at least so long ago and sleep now, leaving out service threads that wait for work. */
    public List<Stay> asleepFor(long nanos) {
        List<Stay> stays = List.of();
        long now = System.nanoTime();
        for (int i = 0; i < count(); i++) {
            Sleeper sleeper = at(i);
            if (now - sleeper.sinceNanos >= nanos && !sleeper.wait.isIdle() && !sleeper.wait.isOver()) {
                stays = stays.isEmpty() ? new ArrayList<>() : stays;
                stays.add(new Stay(sleeper.thread, sleeper.wait, sleeper.sinceNanos, sleeper.endless));
            }
        }
        return stays;
    }

    /** Whether a thread waits without sleeping, or is about to wake. */
    public boolean isAnyAwake() {
        for (int i = 0; i < count(); i++) {
            if (at(i).woken || at(i).wait.isOver() || at(i).thread.isInterrupted()) {
                return true;
            }
        }
        return !apart.isEmpty() || busy.size() > listedAndAsleep();
    }

    private int listedAndAsleep() {
        int both = 0;
        for (int i = 0; i < count(); i++) {
            both += busy.containsKey(at(i).thread) ? 1 : 0;
        }
        return both;
    }

    /** Makes a sleeping wait throw. What it waited for goes on, as after a timeout. */
    public void end(Stay stay, RuntimeException verdict) {
        for (int i = 0; i < count(); i++) {
            if (at(i).thread.equals(stay.thread) && at(i).sinceNanos == stay.sinceNanos) {
                at(i).verdict = verdict;
                at(i).run();
            }
        }
    }

    /** Wakes those that {@linkplain Sleeper#setAlarm asked for it}. */
    void ringAlarms(long nowNanos) {
        for (int i = 0; i < count(); i++) {
            if (!at(i).woken && nowNanos - at(i).sinceNanos >= at(i).alarmNanos) {
                at(i).run();
            }
        }
    }

    private int count() {
        return onCompletions.size() + onConditions.size();
    }

    private Sleeper at(int index) {
        return index < onCompletions.size() ? onCompletions.get(index) : onConditions.get(index - onCompletions.size());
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
        busy.put(Thread.currentThread(), new Stay(Thread.currentThread(), wait, sinceNanos, false));
    }

    void removeBusy() {
        busy.remove(Thread.currentThread());
    }

    /** Lists the calling thread, whose wait must keep clear of the engine lock, until {@link #removeApart}. With no lock. */
    public void addApart(Wait wait, long sinceNanos) {
        apart.put(Thread.currentThread(), new Stay(Thread.currentThread(), wait, sinceNanos, false));
    }

    public void removeApart() {
        apart.remove(Thread.currentThread());
    }

    /** The threads whose wait is no sign of a cycle: it needs no call of the awaited rank, or frames are going to that rank. */
    public Set<Thread> served(Directory directory) {
        BitSet moving = new BitSet();
        directory.all().stream().filter(Peer::hasMovedLately).forEach(peer -> moving.set(peer.rank()));
        Set<Thread> threads = new HashSet<>();
        for (Stay stay :
                Stream.concat(busy.values().stream(), asleepFor(0).stream()).toList()) {
            Wait wait = stay.awaited;
            if (!wait.isOver()
                    && (wait.need() == Wait.Need.TRANSFER
                            || wait.need() == Wait.Need.HANDLER
                            || (!wait.isForLock() && wait.awaitedRank() >= 0 && moving.get(wait.awaitedRank())))) {
                threads.add(stay.thread);
            }
        }
        return threads;
    }

    /** What the sleeping and the long busy threads wait for, leaving out service threads that wait for work. */
    public List<Sleep> snapshot(long nowNanos) {
        Map<Thread, Stay> stays = new LinkedHashMap<>(busy);
        for (List<Sleeper> list : List.of(onCompletions, onConditions)) {
            list.forEach(sleeper -> stays.put(
                    sleeper.thread, new Stay(sleeper.thread, sleeper.wait, sleeper.sinceNanos, sleeper.endless)));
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

    /**
     * One thread's wait, for as long as it lasts.
     *
     * @param endless whether it sleeps with no time limit
     */
    public record Stay(Thread thread, Wait awaited, long sinceNanos, boolean endless) {}

    /** The place of a sleeping thread, and the blocker with which it parks. */
    public final class Sleeper extends Completion.Listener {
        private Thread thread = Thread.currentThread();
        private Wait wait;
        private long sinceNanos;
        private int index;
        private boolean endless;
        private long alarmNanos;
        private @Nullable RuntimeException verdict;
        private volatile boolean woken;

        private Sleeper(Wait wait) {
            this.wait = wait;
        }

        /** Whether only another thread or rank can end the sleep. Needs no lock. */
        public boolean sleepsEndlessly() {
            return !woken && endless;
        }

        /** Has an inspection wake the thread once its wait has lasted so long. */
        void setAlarm(long nanos) {
            alarmNanos = nanos;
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
