package dev.yonder.array;

/** Consecutive blocks of indices, in rank order. */
sealed interface Distribution {
    static Distribution of(long length, int ranks) {
        return new Even(length / ranks, (int) (length % ranks));
    }

    /** The first index of a rank's block; for the rank behind the last, the array's length. */
    long start(int rank);

    int ownerOf(long index);

    /**
     * Blocks whose lengths differ by one at most; the longer ones come first.
     *
     * @param shortLength the length of the shorter blocks
     * @param longBlocks how many are longer
     */
    record Even(long shortLength, int longBlocks) implements Distribution {
        @Override
        public long start(int rank) {
            return rank * shortLength + Math.min(rank, longBlocks);
        }

        @Override
        public int ownerOf(long index) {
            return (int) (index < start(longBlocks) ? index / (shortLength + 1) : (index - longBlocks) / shortLength);
        }
    }

    /** Blocks of any lengths, 0 included. */
    final class Uneven implements Distribution {
        private final long[] starts;

        Uneven(long[] lengths, long longest) {
            starts = new long[lengths.length + 1];
            for (int rank = 0; rank < lengths.length; rank++) {
                if (lengths[rank] < 0 || lengths[rank] > longest - starts[rank]) {
                    throw new IllegalArgumentException(
                            "rank " + rank + "'s block of a global array cannot have the length " + lengths[rank]);
                }
                starts[rank + 1] = starts[rank] + lengths[rank];
            }
        }

        @Override
        public long start(int rank) {
            return starts[rank];
        }

        /** The last block that starts at or before the index, which passes over empty ones. */
        @Override
        public int ownerOf(long index) {
            int low = 0;
            int high = starts.length - 1;
            while (high - low > 1) {
                int middle = (low + high) >>> 1;
                if (starts[middle] <= index) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            return low;
        }
    }
}
