package dev.yonder.internal.status;

/**
 * What one thread of a rank is doing.
 *
 * @param awaited reads on from "waits for"; empty unless the thread waits in Yonder
 * @param awaitedRank a job rank, or -1
 * @param nanos how long it has waited
 */
public record Activity(String thread, Kind kind, String awaited, int awaitedRank, long nanos, CallSite site) {
    /** A thread that is in no wait of Yonder's. */
    public static Activity outside(Thread thread) {
        Kind kind = thread.getState() == Thread.State.RUNNABLE ? Kind.RUNS : Kind.BLOCKED_ELSEWHERE;
        return new Activity(thread.getName(), kind, "", -1, 0, CallSite.of(thread.getStackTrace()));
    }

    boolean waits() {
        return kind == Kind.WAITS || kind == Kind.WAITS_FOR_LOCK;
    }

    public enum Kind {
        RUNS,
        BLOCKED_ELSEWHERE,
        WAITS,
        /** The awaited rank only keeps the lock. */
        WAITS_FOR_LOCK
    }
}
