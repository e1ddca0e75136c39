package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.yonder.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * How one rank sleeps, how others wake it, and how they point it to a ring that it does not poll.
 *
 * <pre>
 * 0  armed: 1 while the owner wants to hear of work
 * 4  sleeper: AWAKE, ASLEEP or WOKEN; the futex word
 * 8  notices: bit n stands for the rings whose slot is n modulo 64
 * </pre>
 *
 * <p>The first two words are separate because the owner may arm and disarm while its thread sleeps, and because a wake-up
 * must be kept for the next sleep. While the owner is busy nobody writes them, so a look costs a cache hit.
 */
final class Doorbell {
    static final long BYTES = 16;

    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final long ARMED = 0;
    private static final long SLEEPER = 4;
    private static final long NOTICES = 8;
    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;
    private static final int WOKEN = 2;

    private final MemorySegment words;

    /** The same words, for the calls that are made under the engine lock, which keeps them mapped. */
    private final RawMemory raw;

    private final Parking parking;

    /** The system's way to stop one thread. */
    interface Parking {
        /** Stops unless the int at the address has changed and {@link #unpark} was called. May return early. */
        void park(long address, int expected, long timeoutNanos);

        void unpark(long address);
    }

    Doorbell(MemorySegment words, Parking parking) {
        this.words = words;
        this.raw = RawMemory.of(words);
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
        // Pairs with the fence in arm.
        VarHandle.fullFence();
        if ((int) INT.getAcquire(words, ARMED) != 0) {
            wakeIfStillArmed();
        }
    }

    /** Like {@link #ring}, for a caller that has made the fence. */
    void wakeIfArmed() {
        if (raw.getIntAcquire(ARMED) != 0) {
            wakeIfStillArmed();
        }
    }

    /** Asks the owner to look at a ring, and makes a full fence. */
    void leaveNotice(int slot) {
        long bit = 1L << slot;
        long notices;
        do {
            notices = raw.getLongAcquire(NOTICES);
        } while ((notices & bit) == 0 && !raw.compareAndSetLong(NOTICES, notices, notices | bit));
        VarHandle.fullFence();
    }

    boolean hasNotices() {
        return raw.getLongAcquire(NOTICES) != 0;
    }

    /** Clears the notices before the owner looks at their rings, so that a later record leaves a new one. */
    long takeNotices() {
        long notices;
        do {
            notices = raw.getLongAcquire(NOTICES);
        } while (notices != 0 && !raw.compareAndSetLong(NOTICES, notices, 0));
        // Pairs with the fence in RingWriter.tellReader, for a writer that found its bit still set.
        VarHandle.fullFence();
        return notices;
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
