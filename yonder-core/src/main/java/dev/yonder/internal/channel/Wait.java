package dev.yonder.internal.channel;

import java.util.function.BooleanSupplier;

/** Something that a thread can wait for. */
public interface Wait {
    /** Stands for no particular rank. */
    int NOBODY = -1;

    /** Stands for no team. */
    int NO_TEAM = Integer.MIN_VALUE;

    /** What it takes to end a wait. */
    enum Need {
        /** Only a call by the awaited rank's program can end the wait. */
        CALL_OF_RANK,
        /** A call by the program of some rank. */
        ANY_CALL,
        /** The work of the awaited rank's handlers. */
        HANDLER,
        /** The ranks' engines end the wait by themselves, whatever their programs do. */
        TRANSFER
    }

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

    /**
     * Completes the sentence "rank 2 waits for ...", as in "a message from rank 0 with tag 7". Called under the engine
     * lock.
     */
    String describe();

    /** The job rank that must act for the wait to end, or {@link #NOBODY}. Called under the engine lock. */
    default int awaitedRank() {
        return NOBODY;
    }

    /** What has to happen for the wait to end, for deadlock detection. Called under the engine lock. */
    default Need need() {
        return Need.ANY_CALL;
    }

    /** The context of the team in which the awaited rank's program must act, or {@link #NO_TEAM}. Under the engine lock. */
    default int teamContext() {
        return NO_TEAM;
    }

    /**
     * Whether the wait is for a lock that lives at {@link #awaitedRank}. The lock's holders must then act, not that
     * rank.
     */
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
