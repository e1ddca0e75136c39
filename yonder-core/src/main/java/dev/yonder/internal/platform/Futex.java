package dev.yonder.internal.platform;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sleeping on an int that other processes have mapped too. Neither call allocates. */
public final class Futex {
    private static final int FUTEX_WAIT = 0;
    private static final int FUTEX_WAKE = 1;
    private static final long NANOS_PER_SECOND = 1_000_000_000L;

    private final MemorySegment timeout;
    private long storedNanos;

    /** Allocates the timeout structure, so only one thread at a time may sleep through this object. */
    public Futex(Arena arena) {
        timeout = arena.allocate(JAVA_LONG, 2);
    }

    /** Sleeps if the int at the address has the expected value. May return early. */
    public void await(long address, int expected, long timeoutNanos) {
        // Sleeps repeat their timeout, and a segment's stores cost a cold JVM much compiling.
        if (timeoutNanos != storedNanos) {
            timeout.setAtIndex(JAVA_LONG, 0, timeoutNanos / NANOS_PER_SECOND);
            timeout.setAtIndex(JAVA_LONG, 1, timeoutNanos % NANOS_PER_SECOND);
            storedNanos = timeoutNanos;
        }
        SystemCall.FUTEX.callUnchecked(address, FUTEX_WAIT, expected, timeout.address());
    }

    /** Wakes the sleeper. The kernel checks the address, so one that has just been unmapped does no harm. */
    public static void wake(long address) {
        SystemCall.FUTEX.callUnchecked(address, FUTEX_WAKE, 1, 0);
    }
}
