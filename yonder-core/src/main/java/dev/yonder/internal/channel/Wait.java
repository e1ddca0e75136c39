package dev.yonder.internal.channel;

import java.util.function.BooleanSupplier;

/** Something that a thread can wait for. */
public interface Wait {
    /** Stands for no particular rank. */
    int NOBODY = -1;

    /** A wait for a condition that any thread may test. */
    static Wait until(BooleanSupplier condition, String description) {
        return new Wait() {
            @Override
            public boolean isOver() {
                return condition.getAsBoolean();
            }

            @Override
            public String describe() {
                return description;
            }
        };
    }

    /** Whether the wait is over. Called by any thread, with or without the engine lock; it must not throw. */
    boolean isOver();

    /** Reads on from "rank 2 waits for", as in "a message from rank 0 with tag 7". Called under the engine lock. */
    String describe();

    /** The job rank that must act for the wait to end, or {@link #NOBODY}. Called under the engine lock. */
    default int awaitedRank() {
        return NOBODY;
    }

    /** Whether {@link #awaitedRank} only keeps a lock, so that it is the lock's holders who must act. */
    default boolean isForLock() {
        return false;
    }

    /** Runs each time the waiter is about to sleep, before its last look at {@link #isOver}. Under the engine lock. */
    default void beforeSleep() {}

    /** Whether this is a service thread's wait for work, which is no sign of trouble however long it takes. */
    default boolean isIdle() {
        return false;
    }
}
