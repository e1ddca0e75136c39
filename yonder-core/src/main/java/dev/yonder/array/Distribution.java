package dev.yonder.array;

/**
 * Consecutive blocks of indices in rank order, whose lengths differ by one at most; the longer ones come first.
 *
 * @param shortLength the length of the shorter blocks
 * @param longBlocks how many are longer
 */
record Distribution(long shortLength, int longBlocks) {
    static Distribution of(long length, int ranks) {
        return new Distribution(length / ranks, (int) (length % ranks));
    }

    /** The first index of a rank's block; for the rank behind the last, the array's length. */
    long start(int rank) {
        return rank * shortLength + Math.min(rank, longBlocks);
    }

    int ownerOf(long index) {
        return (int) (index < start(longBlocks) ? index / (shortLength + 1) : (index - longBlocks) / shortLength);
    }
}
