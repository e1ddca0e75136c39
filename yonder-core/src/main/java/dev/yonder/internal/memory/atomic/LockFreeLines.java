package dev.yonder.internal.memory.atomic;

import dev.yonder.data.Op;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * One rank's view of which 64-byte lines of a target are lock-free, meaning that their integers are updated with the
 * CPU's atomics. A line starts out under its stripe's lock, and may become lock-free but never changes back. So once a
 * rank has seen that, it needs only a check of a local bit before each atomic instruction. An element belongs to the
 * line of its first byte, and lines 2 MiB apart share their state, as stripes do.
 *
 * <p>A single update <em>claims</em> its line by a bit in a shared table, and updates of ranges leave claimed lines to the
 * CPU's atomics. The line is lock-free once no range that began before the claim can be under way.
 *
 * <p>Each stripe has a <em>credit</em>, which is 0 until a range of integers is updated there. Ranges raise it, and single
 * updates spend it by taking the lock in place of a claim. So a few single updates do not slow down an array for good.
 */
final class LockFreeLines {
    private static final int LINE_SHIFT = 6;
    private static final int WORD_SHIFT = 6;
    private static final int WORDS = (int) (Stripes.CYCLE_BYTES >> LINE_SHIFT >> WORD_SHIFT);

    /** The size of the table of claims. */
    static final long BYTES = (long) WORDS * Long.BYTES;

    /** The credit of a stripe that has had ranges, and has none to spend. */
    private static final long SPENT = 1;

    private static final long MOST_CREDIT = 1 << 16;
    private static final long[] NONE = {};

    private final Stripes stripes;
    private final MemorySegment claims;

    /** The lines that this rank knows to be lock-free. A race can only lose a bit, which is then found again. */
    private long[] lockFree = NONE;

    LockFreeLines(Stripes stripes) {
        this.stripes = stripes;
        this.claims = stripes.claims();
    }

    private static int word(long offset) {
        return (int) (offset >>> LINE_SHIFT >>> WORD_SHIFT) & WORDS - 1;
    }

    private static long bit(long offset) {
        return 1L << (offset >>> LINE_SHIFT);
    }

    boolean isLockFree(long offset) {
        long[] known = lockFree;
        int word = word(offset);
        return word < known.length && (known[word] & bit(offset)) != 0;
    }

    private void noteLockFree(long offset) {
        long[] known = lockFree.length == 0 ? new long[WORDS] : lockFree;
        known[word(offset)] |= bit(offset);
        lockFree = known;
    }

    /**
     * Prepares a single update. Gives true if the caller now holds the stripe's lock, and false if the line is
     * lock-free.
     */
    boolean lockUnlessLockFree(long offset) {
        return !isLockFree(offset) && claimOrLock(offset);
    }

    private boolean claimOrLock(long offset) {
        if (stripes.credit(offset) == 0) {
            // Partner of lockRange: either that sees the claim, or this sees its credit.
            claim(offset);
            if (stripes.credit(offset) == 0) {
                noteLockFree(offset);
                return false;
            }
        }
        boolean keepsLock = false;
        stripes.lock(offset);
        try {
            long credit = stripes.credit(offset);
            keepsLock = credit > SPENT && (claimsAt(offset) & bit(offset)) == 0;
            if (keepsLock) {
                stripes.setCredit(offset, credit - 1);
            } else {
                claim(offset);
                noteLockFree(offset);
            }
            return keepsLock;
        } finally {
            if (!keepsLock) {
                stripes.unlock(offset);
            }
        }
    }

    private void claim(long offset) {
        CpuAtomics.fetchAndOpLong(Segments.known(claims), (long) word(offset) * Long.BYTES, Op.OR, bit(offset));
    }

    private long claimsAt(long offset) {
        return CpuAtomics.fetchAndOpLong(Segments.known(claims), (long) word(offset) * Long.BYTES, Op.NO_OP, 0);
    }

    /**
     * Prepares a plain update of the start of a range, and gives the size of the elements before the first claimed line or the
     * stripe's end. Unless that is 0, the caller holds the stripe.
     */
    long lockRange(long offset, long bytes, int elementBytes) {
        long most = Math.min(bytes, Stripes.bytesInStripe(offset, elementBytes));
        long plain = 0;
        stripes.lock(offset);
        try {
            long credit = stripes.credit(offset);
            stripes.setCredit(offset, Math.min(MOST_CREDIT, Math.max(SPENT, credit) + most / elementBytes));
            if (credit == 0) {
                // Partner of the claim in claimOrLock.
                VarHandle.fullFence();
            }
            plain = Math.min(most, (unclaimedBytes(offset, most) + elementBytes - 1) & -elementBytes);
            return plain;
        } finally {
            if (plain == 0) {
                stripes.unlock(offset);
            }
        }
    }

    /** The distance to the first claimed line, or at least the limit. */
    private long unclaimedBytes(long offset, long limit) {
        long line = offset >>> LINE_SHIFT;
        while ((line << LINE_SHIFT) < offset + limit) {
            long claimed = claimsAt(line << LINE_SHIFT) >>> line;
            if (claimed != 0) {
                return Math.max(0, ((line + Long.numberOfTrailingZeros(claimed)) << LINE_SHIFT) - offset);
            }
            line = (line | Long.SIZE - 1) + 1;
        }
        return limit;
    }
}
