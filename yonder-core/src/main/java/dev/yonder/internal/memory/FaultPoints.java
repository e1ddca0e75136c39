package dev.yonder.internal.memory;

/**
 * The points at which the simulator can inject a fault into a call: each wait, and each allocation whose size depends
 * on the program's data. An injector is bound to the calling thread only, so other threads and jobs are not affected.
 */
public interface FaultPoints {
    ScopedValue<FaultPoints> OF_CALL = ScopedValue.newInstance();

    /** Called before an allocation. It may throw an injected {@link OutOfMemoryError}. */
    static void allocation() {
        if (OF_CALL.isBound()) {
            OF_CALL.get().atAllocation();
        }
    }

    /** Called before a sleep. It may interrupt the thread or throw, and gives true to inject a timeout. */
    static boolean waiting(boolean timed) {
        return OF_CALL.isBound() && OF_CALL.get().atWait(timed);
    }

    void atAllocation();

    boolean atWait(boolean timed);
}
