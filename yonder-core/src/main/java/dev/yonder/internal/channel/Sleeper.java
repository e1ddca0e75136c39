package dev.yonder.internal.channel;

import org.jspecify.annotations.Nullable;

/**
 * The place of a sleeping thread among the {@link Sleepers}, and the blocker with which it parks. It serves one sleep after
 * another. Guarded by the engine lock.
 */
public final class Sleeper extends Completion.Listener {
    Thread thread = Thread.currentThread();
    Wait wait;
    long sinceNanos;

    /** Its place in its list. */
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

    /** Tells a wake-up from a spurious return of park, and survives a permit that the engine lock used up. Needs no lock. */
    boolean isWoken() {
        return woken;
    }

    boolean isAboutToWake() {
        return woken || wait.isOver() || thread.isInterrupted();
    }

    /** Has an inspection wake the thread once its wait has lasted so long. */
    void setAlarm(long nanos) {
        alarmNanos = nanos;
    }

    void ringIfDue(long nowNanos) {
        if (!woken && nowNanos - sinceNanos >= alarmNanos) {
            run();
        }
    }

    /** Makes the wait throw. What it waited for goes on, as after a timeout. */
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
