package dev.yonder.internal.protocol.window.access;

import dev.yonder.data.Op;

/**
 * Notices a program that waits by repeating an atomic on a mapped part, as a ticket lock does. Such a loop never enters a wait of
 * Yonder's. Where ranks outnumber cores, it would keep the awaited rank from the core for a whole time slice. The fields are
 * hints, so races do no harm.
 */
final class BusyLoops {
    /** So many atomics take less time than a switch, and a loop that also does work hardly notices the yield. */
    static final int REPEATS_PER_YIELD = 64;

    private final Runnable yielding;
    private int lastRank = -1;
    private long lastOffset;
    private long lastFound;
    private int repeats;

    BusyLoops(Runnable yielding) {
        this.yielding = yielding;
    }

    void afterFetch(int rank, long offset, Op op, long operand, long found) {
        boolean reads = op == Op.NO_OP || (operand == 0 && (op == Op.SUM || op == Op.OR));
        if (reads || (op == Op.REPLACE && operand == found)) {
            afterRead(rank, offset, found);
        } else {
            repeats = 0;
        }
    }

    void afterCompare(int rank, long offset, long expected, long replacement, long found) {
        if (found != expected || found == replacement) {
            afterRead(rank, offset, found);
        } else {
            repeats = 0;
        }
    }

    private void afterRead(int rank, long offset, long found) {
        if (rank != lastRank || offset != lastOffset || found != lastFound) {
            lastRank = rank;
            lastOffset = offset;
            lastFound = found;
            repeats = 0;
        } else if (++repeats >= REPEATS_PER_YIELD) {
            repeats = 0;
            yielding.run();
        }
    }
}
