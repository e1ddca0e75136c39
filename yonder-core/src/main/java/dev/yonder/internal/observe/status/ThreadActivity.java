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
    /** A thread that was in no listed wait a moment ago. */
    public static ThreadActivity outside(Thread thread) {
        boolean ran = thread.getState() == Thread.State.RUNNABLE;
        StackTraceElement[] stack = thread.getStackTrace();
        Kind kind = kindOf(ran || thread.getState() == Thread.State.RUNNABLE, stack);
        return new ThreadActivity(thread.getName(), kind, "", -1, 0, CallSite.of(stack));
    }

    /** One that has since begun a wait, or is in line for the engine lock, is getting on with its work. */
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
        /** It waits, but data is moving or the awaited rank's program need do nothing. */
        IS_SERVED,
        /** The awaited rank only keeps the lock. */
        WAITS_FOR_LOCK
    }
}
