package dev.yonder.internal.transport.shm;

/**
 * Divides a rank's pool among its senders, in the order of their claims. Sender and receiver each work the division out
 * from the same three numbers, so a claim is nothing but a slot's number.
 *
 * <p>Half of the pool is reserved in equal shares, so that every sender gets a ring. Early senders, which tend to be a
 * rank's neighbours, get larger rings from the other half.
 */
record RingPool(long senders, long poolBytes, long largestRingBytes) {
    static final long SMALLEST_RING_BYTES = 1 << 10;

    /** A claimant gets at most this fraction of what is not set aside for those after it. */
    private static final int SPARE_DIVISOR = 8;

    record Place(long offset, long bytes) {}

    int slots() {
        return (int) Math.min(senders, poolBytes / 2 / SMALLEST_RING_BYTES);
    }

    Place place(int slot) {
        long offset = 0;
        for (int earlier = 0; earlier < slot; earlier++) {
            offset += ringBytes(earlier, offset);
        }
        return new Place(offset, ringBytes(slot, offset));
    }

    private long ringBytes(int slot, long offset) {
        long free = poolBytes - offset;
        long claimsLeft = (long) slots() - slot;
        long spare = free - claimsLeft * Long.highestOneBit(poolBytes / 2 / slots());
        return Math.min(largestRingBytes, Long.highestOneBit(Math.max(free / claimsLeft, spare / SPARE_DIVISOR)));
    }
}
