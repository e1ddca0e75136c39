package dev.yonder.internal.channel;

import org.jspecify.annotations.Nullable;

/**
 * One sleeping thread's entry in {@link Sleepers}, and the blocker object with which it parks. Entries are reused.
 * Guarded by the engine lock.
 */
public final class Sleeper extends Completion.Listener {
    Thread thread = Thread.currentThread();
    Wait wait;
    long sinceNanos;

    /** This entry's index in the list of {@link Sleepers} that holds it. */
    int index;

    private final Sleepers sleepers;
    private boolean endless;
    private long alarmNanos;
    private @Nullable RuntimeException abortCause;
    private volatile boolean woken;

    Sleeper(Sleepers sleepers, Wait wait) {
        this.sleepers = sleepers;
        this.wait = wait;
    }

    void begin(Wait awaited, long startNanos, boolean withoutLimit) {
        thread = Thread.currentThread();
        wait = awaited;
        sinceNanos = startNanos;
        endless = withoutLimit;
        abortCause = null;
        alarmNanos = Waiting.FOREVER;
        woken = false;
    }

    ThreadWait threadWait() {
        return new ThreadWait(thread, wait, sinceNanos, endless);
    }

    /** Whether only another thread or rank can end the sleep. Needs no lock. */
    public boolean sleepsEndlessly() {
        return !woken && endless;
    }

    /**
     * Whether the thread was woken. A flag is needed because park can return spuriously, and because a park inside the
     * engine lock can consume the permit. Needs no lock.
     */
    boolean isWoken() {
        return woken;
    }

    boolean isAboutToWake() {
        return woken || wait.isOver() || thread.isInterrupted();
    }

    /** Asks the periodic checks to wake the thread once its wait has lasted this long. */
    void setAlarm(long nanos) {
        alarmNanos = nanos;
    }

    void ringIfDue(long nowNanos) {
        if (!woken && nowNanos - sinceNanos >= alarmNanos) {
            run();
        }
    }

    /** Makes the wait throw. The awaited operation goes on, as it does after a timeout. */
    void end(RuntimeException cause) {
        abortCause = cause;
        run();
    }

    /** The exception with which the wait was {@linkplain #end ended}, if it was. */
    @Nullable
    RuntimeException abortCause() {
        return abortCause;
    }

    @Override
    void run() {
        woken = true;
        sleepers.unpark(thread);
    }
}
