package dev.yonder.internal.memory;

/**
 * The places at which the simulator can make a call fail: each wait, and each allocation whose size the program's data decides.
 * It binds one to the thread of the call, so other threads and jobs meet none.
 */
public interface FaultPoints {
    ScopedValue<FaultPoints> OF_CALL = ScopedValue.newInstance();

    /** Precedes an allocation, and may throw {@link OutOfMemoryError} in its stead. */
    static void allocation() {
        if (OF_CALL.isBound()) {
            OF_CALL.get().atAllocation();
        }
    }

    /** Precedes a sleep. It may interrupt the thread or throw, and tells whether a time limit has run out. */
    static boolean waiting(boolean timed) {
        return OF_CALL.isBound() && OF_CALL.get().atWait(timed);
    }

    void atAllocation();

    boolean atWait(boolean timed);
}
