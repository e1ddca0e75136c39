package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * How one rank sleeps and how others wake it.
 *
 * <pre>
 * 0  armed: 1 while the owner wants to hear of work
 * 4  sleeper: AWAKE, ASLEEP or WOKEN; the futex word
 * </pre>
 *
 * <p>The words are separate because the owner may arm and disarm while its thread sleeps, and because a wake-up must be
 * kept for the next sleep. While the owner is busy nobody writes them, so a look costs a cache hit.
 */
final class Doorbell {
    static final long BYTES = 8;

    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final long ARMED = 0;
    private static final long SLEEPER = 4;
    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;
    private static final int WOKEN = 2;

    private final MemorySegment words;
    private final Parking parking;

    /** The system's way to stop one thread. */
    interface Parking {
        /** Stops unless the int at the address has changed and {@link #unpark} was called. May return early. */
        void park(long address, int expected, long timeoutNanos);

        void unpark(long address);
    }

    Doorbell(MemorySegment words, Parking parking) {
        this.words = words;
        this.parking = parking;
    }

    void arm() {
        INT.setRelease(words, ARMED, 1);
        // Pairs with the fence in ring: the owner's next look sees the work, or its producer sees this store.
        VarHandle.fullFence();
    }

    void disarm() {
        if ((int) INT.getAcquire(words, ARMED) != 0) {
            INT.setRelease(words, ARMED, 0);
        }
    }

    /** Wakes the owner if it is armed. Call it after publishing work. Of several producers, one pays for the wake-up. */
    void ring() {
        ring(Segments.known(words), 0);
    }

    long address() {
        return words.address();
    }

    /** The same, for a caller that reaches the doorbell at an offset of other memory. */
    void ring(MemorySegment memory, long offset) {
        // Pairs with the fence in arm.
        VarHandle.fullFence();
        if ((int) INT.getAcquire(memory, offset + ARMED) != 0) {
            wakeIfStillArmed();
        }
    }

    private void wakeIfStillArmed() {
        if ((boolean) INT.compareAndSet(words, ARMED, 1, 0)) {
            wake();
        }
    }

    /** Ends the current or the next sleep, armed or not. */
    void wake() {
        if ((int) INT.getAndSet(words, SLEEPER, WOKEN) == ASLEEP) {
            parking.unpark(words.address() + SLEEPER);
        }
    }

    /** Sleeps, and says whether it was woken. */
    boolean sleep(long timeoutNanos) {
        if (timeoutNanos > 0 && (boolean) INT.compareAndSet(words, SLEEPER, AWAKE, ASLEEP)) {
            parking.park(words.address() + SLEEPER, ASLEEP, timeoutNanos);
        }
        // An exchange, so that the caller sees the work behind a wake-up that this uses up.
        return (int) INT.getAndSet(words, SLEEPER, AWAKE) == WOKEN;
    }
}
