package dev.yonder.internal.transport.shm;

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
 * must be kept for the next sleep. While the owner is busy nobody writes them, so a look costs a cache hit. Callers
 * make sure that the words stay mapped.
 */
final class Doorbell {
    static final long BYTES = 16;

    private static final long ARMED = 0;
    private static final long SLEEPER = 4;
    private static final long NOTICES = 8;
    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;
    private static final int WOKEN = 2;

    private final RawMemory words;
    private final long sleeperAddress;

    private final Parking parking;

    /** The system's way to stop one thread. */
    interface Parking {
        /** Stops unless the int at the address has changed and {@link #unpark} was called. May return early. */
        void park(long address, int expected, long timeoutNanos);

        void unpark(long address);
    }

    Doorbell(MemorySegment words, Parking parking) {
        this.words = RawMemory.of(words);
        this.sleeperAddress = words.address() + SLEEPER;
        this.parking = parking;
    }

    void arm() {
        words.putIntRelease(ARMED, 1);
        // Pairs with the fence in ring: the owner's next look sees the work, or its producer sees this store.
        VarHandle.fullFence();
    }

    void disarm() {
        if (words.getIntAcquire(ARMED) != 0) {
            words.putIntRelease(ARMED, 0);
        }
    }

    /** Wakes the owner if it is armed. Call it after publishing work. Of several producers, one pays for the wake-up. */
    void ring() {
        // Pairs with the fence in arm.
        VarHandle.fullFence();
        wakeIfArmed();
    }

    /** Like {@link #ring}, for a caller that has made the fence. */
    void wakeIfArmed() {
        if (words.getIntAcquire(ARMED) != 0 && words.compareAndSetInt(ARMED, 1, 0)) {
            wake();
        }
    }

    /** Asks the owner to look at a ring, and makes a full fence. */
    void leaveNotice(int slot) {
        long bit = 1L << slot;
        long notices;
        do {
            notices = words.getLongAcquire(NOTICES);
        } while ((notices & bit) == 0 && !words.compareAndSetLong(NOTICES, notices, notices | bit));
        VarHandle.fullFence();
    }

    boolean hasNotices() {
        return words.getLongAcquire(NOTICES) != 0;
    }

    /** Clears the notices before the owner looks at their rings, so that a later record leaves a new one. */
    long takeNotices() {
        long notices;
        do {
            notices = words.getLongAcquire(NOTICES);
        } while (notices != 0 && !words.compareAndSetLong(NOTICES, notices, 0));
        // Pairs with the fence in RingWriter.tellReader, for a writer that found its bit still set.
        VarHandle.fullFence();
        return notices;
    }

    /** Ends the current or the next sleep, armed or not. */
    void wake() {
        if (words.getAndSetInt(SLEEPER, WOKEN) == ASLEEP) {
            parking.unpark(sleeperAddress);
        }
    }

    /** Sleeps, and says whether it was woken. */
    boolean sleep(long timeoutNanos) {
        if (timeoutNanos > 0 && words.compareAndSetInt(SLEEPER, AWAKE, ASLEEP)) {
            parking.park(sleeperAddress, ASLEEP, timeoutNanos);
        }
        // An exchange, so that the caller sees the work behind a wake-up that this uses up.
        return words.getAndSetInt(SLEEPER, AWAKE) == WOKEN;
    }
}
