package dev.yonder.internal.memory;

import dev.yonder.internal.memory.StoreTrials.Stores;
import dev.yonder.internal.platform.CopyLoops;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Copies long ranges into memory that another core reads. An ordinary store first has to take its cache line from that reader, which
 * makes a copy three times as slow between cores that share no cache. {@link CopyLoops} avoid that, at a price that depends on the
 * processor. Only timing tells which is fastest, and that changes when a process or a virtual CPU migrates. Thread-safe.
 */
public final class PieceCopier {
    /** Below this, the kinds of store do not differ. */
    public static final int SHORTEST_BYTES = 4 << 10;

    /** The loops are no faster than this. */
    private static final long LOOPS_NANOS_PER_KIB = 20;

    /** Linking and compiling the loops' call takes about 0.1 s. So it waits until the loops could have saved a good part of that. */
    private static final long COLD_NANOS = 40_000_000;

    private final boolean mayStream;

    /** By the number of bits in the length. */
    private @Nullable StoreTrials @Nullable [] trialsByLength;

    private long coldNanosLeft;
    private volatile @Nullable CopyLoops loops;

    /** Guarded by this object's monitor. */
    private boolean mayOpen = true;

    /**
     * Makes a copier.
     *
     * @param mayStream whether another core is sure to read what is copied, so that the writer's cache has no use for it
     */
    public PieceCopier(boolean mayStream) {
        this(mayStream, COLD_NANOS);
    }

    PieceCopier(boolean mayStream, long coldNanos) {
        this.mayStream = mayStream;
        this.coldNanosLeft = coldNanos;
    }

    /**
     * Copies into the library's own memory.
     *
     * @param source a segment, or the array of a {@linkplain Spans span}
     * @param from the offset in the source, in bytes
     */
    public void copy(RawMemory shared, long to, Object source, long from, long bytes) {
        if (bytes < SHORTEST_BYTES) {
            shared.copyFromEither(to, source, from, bytes);
        } else {
            copyLong(shared, shared.segment(), to, source, from, bytes);
        }
    }

    /** Copies at least {@link #SHORTEST_BYTES} from a segment or an array into native memory. The ranges must not overlap. */
    public void copy(MemorySegment into, long to, Object source, long from, long bytes) {
        copyLong(null, into, to, source, from, bytes);
    }

    private void copyLong(@Nullable RawMemory raw, MemorySegment into, long to, Object source, long from, long bytes) {
        if (Segments.isOfFile(into) || (source instanceof MemorySegment segment && Segments.isOfFile(segment))) {
            copyOrdinarily(raw, into, to, source, from, bytes);
            return;
        }
        StoreTrials trials = trialsFor(bytes);
        int turn = trials.nextTurn();
        CopyLoops ready = loops;
        Stores stores = ready == null ? Stores.ORDINARY : trials.storesOf(turn);
        boolean timed = ready == null ? turn < StoreTrials.TRIALS : trials.isTrial(turn);
        long start = timed ? clockAfterStores() : 0;
        if (ready != null && stores != Stores.ORDINARY) {
            ready.copy(stores == Stores.STREAMING, into, to, source, from, bytes);
        } else {
            copyOrdinarily(raw, into, to, source, from, bytes);
        }
        if (timed) {
            trials.note(stores, ((clockAfterStores() - start) << 10) / bytes);
        } else if (turn == StoreTrials.PERIOD - 1 && ready == null) {
            long excess = Math.clamp(trials.leastCost() - LOOPS_NANOS_PER_KIB, 0, 10 * LOOPS_NANOS_PER_KIB);
            countLoss(excess * (bytes >> 10) * StoreTrials.PERIOD);
        }
    }

    private static void copyOrdinarily(
            @Nullable RawMemory raw, MemorySegment into, long to, Object source, long from, long bytes) {
        if (raw == null) {
            MemorySegment segment = source instanceof MemorySegment given ? given : Segments.ofArray(source);
            Segments.copyDisjoint(segment, from, into, to, bytes);
        } else {
            raw.copyFromEither(to, source, from, bytes);
        }
    }

    /** A short copy is over before its stores have left the core. */
    private static long clockAfterStores() {
        VarHandle.fullFence();
        return System.nanoTime();
    }

    private StoreTrials trialsFor(long bytes) {
        @Nullable StoreTrials[] all = trialsByLength;
        if (all == null) {
            all = new StoreTrials[Long.SIZE];
            trialsByLength = all;
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(bytes);
        StoreTrials trials = all[bits];
        if (trials == null) {
            trials = new StoreTrials(mayStream);
            all[bits] = trials;
        }
        return trials;
    }

    private synchronized void countLoss(long nanos) {
        coldNanosLeft -= nanos;
        if (coldNanosLeft < 0 && mayOpen) {
            mayOpen = false;
            loops = CopyLoops.open();
        }
    }

    /** Frees the loops. Later copies are ordinary ones. */
    public synchronized void close() {
        mayOpen = false;
        CopyLoops open = loops;
        loops = null;
        if (open != null) {
            open.close();
        }
    }
}
