package dev.yonder.internal.memory;

/**
 * Finds the fastest kind of store for copies of about one length. Each period starts by timing a few copies of each kind. The
 * fields are hints, so races do no harm.
 */
final class StoreTrials {
    enum Stores {
        ORDINARY,
        STRING,
        STREAMING
    }

    static final int PERIOD = 256;

    /** Of so many copies the fastest counts, since a slow one may be noise. */
    static final int TRIALS = 4;

    /** Streaming stores are never faster than this. If others beat it, they are not tried. */
    private static final long LEAST_STREAMING_NANOS_PER_KIB = 30;

    private final boolean mayStream;
    private int turn;
    private long leastCost;
    private Stores cheapest = Stores.ORDINARY;

    StoreTrials(boolean mayStream) {
        this.mayStream = mayStream;
    }

    /** Counts a copy, and gives its turn in the period. */
    int nextTurn() {
        int now = turn;
        turn = (now + 1) % PERIOD;
        if (now == 0) {
            leastCost = Long.MAX_VALUE;
            cheapest = Stores.ORDINARY;
        }
        return now;
    }

    /** Whether the copy of this turn is to be timed and {@linkplain #note noted}. */
    boolean isTrial(int at) {
        return at < 2 * TRIALS || (at < 3 * TRIALS && mayStream && leastCost > LEAST_STREAMING_NANOS_PER_KIB);
    }

    Stores storesOf(int at) {
        if (!isTrial(at)) {
            return cheapest;
        }
        return at < TRIALS ? Stores.ORDINARY : at < 2 * TRIALS ? Stores.STRING : Stores.STREAMING;
    }

    /** The best figure of this period so far, in nanoseconds for a KiB. */
    long leastCost() {
        return leastCost;
    }

    void note(Stores stores, long nanosPerKib) {
        // A string copy must be clearly faster. Streaming stores also slow the reader, which the writer's time does not
        // show.
        long cost = nanosPerKib + (stores == Stores.ORDINARY ? 0 : nanosPerKib / (stores == Stores.STRING ? 8 : 3));
        if (cost < leastCost) {
            leastCost = cost;
            cheapest = stores;
        }
    }
}
