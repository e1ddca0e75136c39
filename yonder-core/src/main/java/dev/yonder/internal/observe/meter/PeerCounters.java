package dev.yonder.internal.observe.meter;

import dev.yonder.data.TransferPath;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The counts for one peer, or a sum of such. Thread-safe; a reader may see an operation that is counted in part. */
public final class PeerCounters {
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

    private static final VarHandle COUNT = MethodHandles.arrayElementVarHandle(long[].class);

    private final long[] counts;

    public PeerCounters() {
        this.counts = new long[COUNTS];
    }

    /** The opposite of {@link #toArray}. */
    PeerCounters(long[] counts) {
        this.counts = Arrays.copyOf(counts, COUNTS);
    }

    public static PeerCounters sum(Iterable<PeerCounters> tallies) {
        long[] sums = new long[COUNTS];
        tallies.forEach(tally -> Arrays.setAll(sums, i -> sums[i] + tally.get(i)));
        return new PeerCounters(sums);
    }

    /** The counts, less the zeros at their end. */
    long[] toArray() {
        int length = COUNTS;
        while (length > 0 && get(length - 1) == 0) {
            length--;
        }
        return IntStream.range(0, length).mapToLong(this::get).toArray();
    }

    @SuppressWarnings("EnumOrdinal")
    void addTransfer(TransferPath path, long bytes, boolean fetched) {
        add(OPERATIONS + path.ordinal(), 1);
        add(BYTES + path.ordinal(), bytes);
        add(sizeIndex(bytes), 1);
        if (fetched) {
            add(FETCHED_BYTES, bytes);
        }
    }

    void addUnreadable(long bytes) {
        add(UNREADABLE_BYTES, bytes);
    }

    void addStall() {
        add(STALLS, 1);
    }

    void addRecovery() {
        add(RECOVERIES, 1);
    }

    void addWait(long nanos) {
        add(WAITED_NANOS, nanos);
    }

    /** Like {@link #addTransfer} with no atomic updates, for counters that only one thread at a time writes. */
    @SuppressWarnings("EnumOrdinal")
    void addTransferAlone(TransferPath path, long bytes) {
        counts[OPERATIONS + path.ordinal()]++;
        counts[BYTES + path.ordinal()] += bytes;
        counts[sizeIndex(bytes)]++;
    }

    /** Like {@link #addWait} with no atomic update, for counters that only one thread at a time writes. */
    void addWaitAlone(long nanos) {
        counts[WAITED_NANOS] += nanos;
    }

    private static int sizeIndex(long bytes) {
        return SIZES + Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, bytes - 1));
    }

    private void add(int index, long amount) {
        COUNT.getAndAdd(counts, index, amount);
    }

    private long get(int index) {
        return (long) COUNT.getOpaque(counts, index);
    }

    public long operations() {
        return IntStream.range(OPERATIONS, OPERATIONS + PATHS)
                .mapToLong(this::get)
                .sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long operations(TransferPath path) {
        return get(OPERATIONS + path.ordinal());
    }

    public long bytes() {
        return IntStream.range(BYTES, BYTES + PATHS).mapToLong(this::get).sum();
    }

    @SuppressWarnings("EnumOrdinal")
    public long bytes(TransferPath path) {
        return get(BYTES + path.ordinal());
    }

    /** The part of {@link #bytes()} that came from the peer. */
    public long fetchedBytes() {
        return get(FETCHED_BYTES);
    }

    /** The part of {@link #bytes()} that was streamed within a host where the peer could not have read it in place. */
    public long unreadableBytes() {
        return get(UNREADABLE_BYTES);
    }

    public long operationsOfSize(int sizeClass) {
        return get(SIZES + sizeClass);
    }

    public long creditStalls() {
        return get(STALLS);
    }

    public long recoveries() {
        return get(RECOVERIES);
    }

    public long waitedNanos() {
        return get(WAITED_NANOS);
    }
}
