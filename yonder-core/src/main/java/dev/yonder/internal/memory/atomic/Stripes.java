package dev.yonder.internal.memory.atomic;

import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * One rank's view of the locks that guard a target's memory. An element belongs to the stripe of its first byte, so
 * one that straddles a boundary still has exactly one lock. Nobody holds two at once.
 *
 * <pre>
 * 64 lines of 64 bytes:  | int: 0 if free, else the holder's rank + 1 | at byte 8, long: the credit | padding |
 * the line of an offset: offset / 32 KiB, modulo 64
 * then 4 KiB:            the claims; {@link LockFreeLines} explains them and the credit
 * </pre>
 */
public final class Stripes {
    private static final int COUNT = 64;
    private static final int LINE_BYTES = 64;

    /** Large, so that locking is a small part of a bulk update. */
    static final long STRIPE_BYTES = 32 * 1024;

    /** Offsets so far apart have the same lock. */
    static final long CYCLE_BYTES = COUNT * STRIPE_BYTES;

    static final long LOCKS_BYTES = (long) COUNT * LINE_BYTES;

    /** The size of the shared words, which must start as zeros. */
    public static final long BYTES = LOCKS_BYTES + LockFreeLines.BYTES;

    private static final long CREDIT = 8;
    private static final int FREE = 0;
    private static final int SPINS = 200;
    private static final int YIELDS = 100;
    private static final long PARK_NANOS = 100_000;
    private static final VarHandle WORD = ValueLayout.JAVA_INT.varHandle();

    private final MemorySegment words;
    private final int mark;
    private final Supplier<Watch> watches;

    /**
     * Observes a wait for a lock that outlasts the spin. It is closed while the lock is held, so closing must be quick.
     */
    public interface Watch extends AutoCloseable {
        /** Called again and again with the holder's rank. It ends the wait by throwing, for a death or an interrupt. */
        void heldBy(int rank);

        /** Whether the wait is to end with a {@link StripeBusyException}. */
        default boolean givesUp() {
            return false;
        }

        @Override
        default void close() {}
    }

    /**
     * Makes a view of lock words that every rank which updates the target's memory must share.
     *
     * @param words at least {@link #BYTES} of native memory, best aligned to a cache line
     * @param rank the caller's rank, which is recorded in the locks that it holds
     */
    public Stripes(MemorySegment words, int rank, Supplier<Watch> watches) {
        if (!words.isNative() || words.byteSize() < BYTES || words.address() % Long.BYTES != 0) {
            throw new IllegalArgumentException("stripes need " + BYTES + " aligned native bytes, not " + words);
        } else if (rank < 0) {
            throw new IllegalArgumentException("a rank is negative: " + rank);
        }
        this.words = words;
        this.mark = rank + 1;
        this.watches = watches;
    }

    /** The bytes from an offset to the end of the last element that starts in the same stripe. */
    static long bytesInStripe(long offset, int elementBytes) {
        long left = STRIPE_BYTES - (offset & (STRIPE_BYTES - 1));
        return (left + elementBytes - 1) & -elementBytes;
    }

    void lock(long offset) {
        long word = wordOf(offset);
        if (!WORD.compareAndSet(Segments.known(words), word, FREE, mark)) {
            await(offset);
        }
    }

    void unlock(long offset) {
        // Pairs with the compare-and-set of the next holder.
        WORD.setRelease(Segments.known(words), wordOf(offset), FREE);
    }

    MemorySegment claims() {
        return words.asSlice(LOCKS_BYTES, LockFreeLines.BYTES);
    }

    long credit(long offset) {
        return CpuAtomics.fetchAndOpLong(Segments.known(words), wordOf(offset) + CREDIT, Op.NO_OP, 0);
    }

    /** By the holder of the stripe. */
    void setCredit(long offset, long credit) {
        Segments.known(words).set(ValueLayout.JAVA_LONG, wordOf(offset) + CREDIT, credit);
    }

    private static long wordOf(long offset) {
        return ((offset / STRIPE_BYTES) & (COUNT - 1)) * LINE_BYTES;
    }

    private void await(long offset) {
        long word = wordOf(offset);
        // A virtual thread that spins may keep the holder off its carrier.
        boolean virtual = Thread.currentThread().isVirtual();
        for (int spins = virtual ? 0 : SPINS; spins > 0; spins--) {
            if (takeOrFindHolder(word) == FREE) {
                return;
            }
            Thread.onSpinWait();
        }
        boolean held = false;
        try (Watch watch = watches.get()) {
            int holder;
            for (long round = virtual ? YIELDS : 0; (holder = takeOrFindHolder(word)) != FREE; round++) {
                ask(watch, word, holder);
                if (watch.givesUp()) {
                    throw new StripeBusyException(this, offset);
                }
                idle(round);
            }
            held = true;
        } catch (RuntimeException | Error e) {
            if (held) {
                WORD.setRelease(words, word, FREE);
            }
            throw e;
        }
    }

    /** Gives {@link #FREE} if it took the lock. */
    private int takeOrFindHolder(long word) {
        int holder = holder(word);
        return holder != FREE ? holder : (int) WORD.compareAndExchange(words, word, FREE, mark);
    }

    private int holder(long word) {
        return CpuAtomics.fetchAndOpInt(words, word, Op.NO_OP, 0);
    }

    private void ask(Watch watch, long word, int holder) {
        try {
            watch.heldBy(holder - 1);
        } catch (PeerFailedException e) {
            // The holder may have let go between our look and its end.
            if (holder(word) == holder) {
                throw e;
            }
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The holder may be waiting for this core.
    private static void idle(long round) {
        if (round < YIELDS || Thread.currentThread().isInterrupted()) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(PARK_NANOS);
        }
    }
}
