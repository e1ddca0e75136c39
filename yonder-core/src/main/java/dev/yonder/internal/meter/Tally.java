package dev.yonder.internal.meter;

import dev.yonder.data.TransferPath;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** The counts for one peer, or a sum of such. Thread-safe; a reader may see an operation that is counted in part. */
public final class Tally {
    /** Class 0 holds 0 and 1 bytes, and class c more than 2^(c-1) and up to 2^c. */
    public static final int SIZE_CLASSES = Long.SIZE;

    private static final int PATHS = TransferPath.values().length;
    private static final int OPERATIONS = 0;
    private static final int BYTES = OPERATIONS + PATHS;
    private static final int FETCHED_BYTES = BYTES + PATHS;
    private static final int UNREADABLE_BYTES = FETCHED_BYTES + 1;
    private static final int STALLS = UNREADABLE_BYTES + 1;
    private static final int RECOVERIES = STALLS + 1;
    private static final int WAITED_NANOS = RECOVERIES + 1;
    private static final int SIZES = WAITED_NANOS + 1;
    private static final int COUNTS = SIZES + SIZE_CLASSES;

    private final AtomicLongArray counts;

    public Tally() {
        this.counts = new AtomicLongArray(COUNTS);
    }

    /** The opposite of {@link #toArray}. */
    Tally(long[] counts) {
        this.counts = new AtomicLongArray(Arrays.copyOf(counts, COUNTS));
    }

    public static Tally sum(Iterable<Tally> tallies) {
        long[] sums = new long[COUNTS];
        tallies.forEach(tally -> Arrays.setAll(sums, i -> sums[i] + tally.counts.get(i)));
        return new Tally(sums);
    }

    /** The counts, less the zeros at their end. */
    long[] toArray() {
        int length = COUNTS;
        while (length > 0 && counts.get(length - 1) == 0) {
            length--;
        }
        return IntStream.range(0, length).mapToLong(counts::get).toArray();
    }

    @SuppressWarnings("EnumOrdinal")
    void addTransfer(TransferPath path, long bytes, boolean fetched) {
        counts.incrementAndGet(OPERATIONS + path.ordinal());
        counts.addAndGet(BYTES + path.ordinal(), bytes);
        counts.incrementAndGet(SIZES + Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, bytes - 1)));
        if (fetched) {
            counts.addAndGet(FETCHED_BYTES, bytes);
        }
    }

    void addUnreadable(long bytes) {
        counts.addAndGet(UNREADABLE_BYTES, bytes);
    }

    void addStall() {
        counts.incrementAndGet(STALLS);
    }

    void addRecovery() {
        counts.incrementAndGet(RECOVERIES);
    }

    void addWait(long nanos) {
        counts.addAndGet(WAITED_NANOS, nanos);
    }

    public long operations() {
        return IntStream.range(OPERATIONS, OPERATIONS + PATHS)
                .mapToLong(counts::get)
                .sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long operations(TransferPath path) {
        return counts.get(OPERATIONS + path.ordinal());
    }

    public long bytes() {
        return IntStream.range(BYTES, BYTES + PATHS).mapToLong(counts::get).sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long bytes(TransferPath path) {
        return counts.get(BYTES + path.ordinal());
    }

    /** The part of {@link #bytes()} that came from the peer. */
    public long fetchedBytes() {
        return counts.get(FETCHED_BYTES);
    }

    /** The part of {@link #bytes()} that was streamed within a host where the peer could not have read it in place. */
    public long unreadableBytes() {
        return counts.get(UNREADABLE_BYTES);
    }

    public long operationsOfSize(int sizeClass) {
        return counts.get(SIZES + sizeClass);
    }

    public long creditStalls() {
        return counts.get(STALLS);
    }

    public long recoveries() {
        return counts.get(RECOVERIES);
    }

    public long waitedNanos() {
        return counts.get(WAITED_NANOS);
    }
}
