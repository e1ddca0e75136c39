package dev.yonder.internal.observe.status;

import java.util.Arrays;

/**
 * What one thread of a rank is doing.
 *
 * @param awaited reads on from "waits for"; empty unless the thread waits in Yonder
 * @param awaitedRank a job rank, or -1
 * @param nanos how long it has waited
 */
public record ThreadActivity(String thread, Kind kind, String awaited, int awaitedRank, long nanos, CallSite site) {
    /** Describes a thread that was not in one of Yonder's waits a moment ago. */
    public static ThreadActivity outside(Thread thread) {
        boolean ran = thread.getState() == Thread.State.RUNNABLE;
        StackTraceElement[] stack = thread.getStackTrace();
        Kind kind = kindOf(ran || thread.getState() == Thread.State.RUNNABLE, stack);
        return new ThreadActivity(thread.getName(), kind, "", -1, 0, CallSite.of(stack));
    }

    /**
     * A thread that is inside the engine has just begun a wait or is queued for the engine lock, so it counts as
     * running.
     */
    static Kind kindOf(boolean runnable, StackTraceElement[] stack) {
        boolean inEngine =
                Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith("dev.yonder.internal.channel."));
        return runnable || inEngine ? Kind.RUNS : Kind.BLOCKED_ELSEWHERE;
    }

    boolean waits() {
        return kind == Kind.WAITS || kind == Kind.IS_SERVED || kind == Kind.WAITS_FOR_LOCK;
    }

    public enum Kind {
        RUNS,
        BLOCKED_ELSEWHERE,
        WAITS,
        /** The thread waits, but data is moving, or the awaited rank can serve it without a call by its program. */
        IS_SERVED,
        /**
         * The thread waits for a window lock. The awaited rank is the lock's target, and not necessarily its holder.
         */
        WAITS_FOR_LOCK
    }
}
