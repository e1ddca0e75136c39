package dev.yonder.internal.transport.sim;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The running threads, which the simulator waits for before each step. It stops waiting for one that is blocked outside
 * Yonder or computes for long. Guarded by the network's lock.
 *
 * <p>Time advances here only when the simulator checks, so a pause of the whole JVM times no thread out.
 */
final class RunningThreads {
    static final long LOOK_MILLIS = 1;

    private static final long BLOCKED_MILLIS = 2;
    private static final long COMPUTING_MILLIS = 250;
    /** While others keep coming to rest, a thread may merely be waiting for a core, and gets this long. */
    private static final long CROWDED_MILLIS = 2000;

    private static final String OWN_CODE = "dev.yonder.internal.";
    private static final String BOOTSTRAP_CODE = OWN_CODE + "bootstrap.";

    private final Map<Thread, Long> awaitedSince = new HashMap<>();
    private final Set<Thread> excused = Collections.newSetFromMap(new WeakHashMap<>());
    private long now;
    private long lastRest;
    private long allBlockedSince;
    private boolean allBlocked;
    private boolean everExcused;

    void running(Thread thread) {
        if (!excused.contains(thread) && !awaitedSince.containsKey(thread)) {
            awaitedSince.put(thread, now);
            allBlocked = false;
        }
    }

    /** Says whether the thread was known to run. */
    boolean resting(Thread thread) {
        if (awaitedSince.remove(thread) == null) {
            return excused.remove(thread);
        }
        lastRest = now;
        allBlocked = false;
        return true;
    }

    boolean areStill() {
        return awaitedSince.isEmpty();
    }

    boolean everExcused() {
        return everExcused;
    }

    /** Stops waiting for the threads that have ended, are blocked outside Yonder, or compute for long. */
    void look() {
        now += LOOK_MILLIS;
        awaitedSince.keySet().removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        // While one thread runs, it may be about to release the others.
        boolean blocked = awaitedSince.keySet().stream().allMatch(RunningThreads::isBlocked);
        if (blocked && !allBlocked) {
            allBlockedSince = now;
        }
        allBlocked = blocked;
        boolean stuck = blocked
                && now - allBlockedSince >= BLOCKED_MILLIS
                && awaitedSince.keySet().stream().allMatch(RunningThreads::isBlockedOutside);
        long patience = now - lastRest > COMPUTING_MILLIS ? COMPUTING_MILLIS : CROWDED_MILLIS;
        for (Thread thread : Set.copyOf(awaitedSince.keySet())) {
            if (stuck || now - awaitedSince.getOrDefault(thread, now) > patience) {
                awaitedSince.remove(thread);
                excused.add(thread);
                everExcused = true;
            }
        }
    }

    private static boolean isBlocked(Thread thread) {
        return thread.getState() != Thread.State.RUNNABLE;
    }

    /** A thread that we have woken looks blocked until it gets a core, so its state alone does not tell. */
    private static boolean isBlockedOutside(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (!"java.base".equals(frame.getModuleName())) {
                String code = frame.getClassName();
                return (!code.startsWith(OWN_CODE) || code.startsWith(BOOTSTRAP_CODE)) && isBlocked(thread);
            }
        }
        return isBlocked(thread);
    }
}
