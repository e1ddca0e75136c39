package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.Op;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.atomic.CpuAtomics;
import dev.yonder.internal.memory.atomic.Stripes;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The lock word and other control words of one rank's part. The ranks on its host update them directly in shared
 * memory.
 *
 * <pre>
 * byte 0     the lock word
 *      64    int: this rank's threads that sleep until a word of its part changes
 *      128   the stripes of its atomics
 *      8320  an int for each member on the host: the shared locks that it holds here, or is just taking or releasing
 *
 * lock word:  bit 0                32                       62       63
 *                 +----------------+------------------------+--------+---+
 *                 | shared holders | exclusive holder, + 1  | queued | 0 |
 *                 +----------------+------------------------+--------+---+
 * </pre>
 *
 * While the queued bit is set only the owner's engine grants the lock, and whoever releases it must tell the owner.
 */
public final class PartHeader {
    /** Stands for no member. */
    public static final int NOBODY = -1;

    private static final long LOCK = 0;
    private static final long SLEEPERS = 64;

    private static final long STRIPES = 128;
    private static final long SHARES = STRIPES + Stripes.BYTES;
    private static final long QUEUED = 1L << 62;
    private static final int HOLDER_SHIFT = 32;
    private static final long ALIGNMENT = 128;

    private final MemorySegment words;
    private final int[] hostMembers;
    private final int self;
    private final int ownLocalRank;

    /** The number of shared locks of each member on another host. Only the owner uses it, under its engine lock. */
    private final Map<Integer, Integer> farShares = new HashMap<>();

    /**
     * Makes one rank's view.
     *
     * @param hostMembers the members that share the words, in order
     */
    public PartHeader(MemorySegment words, int[] hostMembers, int self) {
        this.words = words;
        this.hostMembers = hostMembers;
        this.self = self;
        this.ownLocalRank = Arrays.binarySearch(hostMembers, self);
    }

    /** The size of a header, in whole pairs of cache lines. */
    public static long bytes(int hostMembers) {
        return Math.ceilDiv(SHARES + (long) hostMembers * Integer.BYTES, ALIGNMENT) * ALIGNMENT;
    }

    public MemorySegment stripes() {
        return words.asSlice(STRIPES, Stripes.BYTES);
    }

    /** Takes the lock if no holder conflicts and nobody is queued. */
    public boolean tryLock(int member, boolean exclusive) {
        return exclusive ? swap(0, holding(member)) : tryShare(member, 0);
    }

    /** Takes the lock for the head of the owner's queue, if no holder conflicts. */
    public boolean tryGrant(int member, boolean exclusive) {
        return exclusive ? swap(QUEUED, QUEUED | holding(member)) : tryShare(member, QUEUED);
    }

    private boolean tryShare(int member, long upperBits) {
        // The share is counted before the lock is taken, so a member that dies in between is never an unknown holder.
        countShare(member, 1);
        for (long word = lockWord(); word >>> HOLDER_SHIFT == upperBits >>> HOLDER_SHIFT; word = lockWord()) {
            if (swap(word, word + 1)) {
                return true;
            }
        }
        countShare(member, -1);
        return false;
    }

    /** Releases the lock, with a full fence, and tells whether anybody is queued. */
    public boolean unlock(int member, boolean exclusive) {
        long earlier = update(Op.SUM, exclusive ? -holding(member) : -1);
        if (!exclusive) {
            countShare(member, -1);
        }
        return (earlier & QUEUED) != 0;
    }

    public void setQueued(boolean queued) {
        update(queued ? Op.OR : Op.AND, queued ? QUEUED : ~QUEUED);
    }

    /** Whether {@link #tryLock} would succeed. */
    public boolean admits(boolean exclusive) {
        return (exclusive ? lockWord() : lockWord() >>> HOLDER_SHIFT) == 0;
    }

    /** The number of members that take this lock in shared memory. */
    public int sharers() {
        return hostMembers.length;
    }

    /** The member that holds the lock exclusively, or {@link #NOBODY}. */
    public int exclusiveHolder() {
        return (int) ((lockWord() & ~QUEUED) >>> HOLDER_SHIFT) - 1;
    }

    /** Whether a member holds a shared lock. */
    public boolean isSharedBy(int member) {
        int localRank = localRankOf(member);
        boolean counted = localRank < 0
                ? farShares.containsKey(member)
                : CpuAtomics.fetchAndOpInt(words, share(localRank), Op.NO_OP, 0) > 0;
        return counted && (int) lockWord() != 0;
    }

    void countSleeper(int change) {
        CpuAtomics.fetchAndOpInt(words, SLEEPERS, Op.SUM, change);
    }

    boolean hasSleepers() {
        return CpuAtomics.fetchAndOpInt(words, SLEEPERS, Op.NO_OP, 0) != 0;
    }

    private static long holding(int member) {
        return (member + 1L) << HOLDER_SHIFT;
    }

    /** Returns the member's local rank, or a negative number if it is on another host. */
    private int localRankOf(int member) {
        return member == self ? ownLocalRank : Arrays.binarySearch(hostMembers, member);
    }

    private static long share(int localRank) {
        return SHARES + (long) localRank * Integer.BYTES;
    }

    private void countShare(int member, int change) {
        int localRank = localRankOf(member);
        if (localRank >= 0) {
            CpuAtomics.fetchAndOpInt(Segments.known(words), share(localRank), Op.SUM, change);
        } else {
            farShares.merge(member, change, (count, added) -> count + added == 0 ? null : count + added);
        }
    }

    private long lockWord() {
        return update(Op.NO_OP, 0);
    }

    private long update(Op op, long operand) {
        return CpuAtomics.fetchAndOpLong(Segments.known(words), LOCK, op, operand);
    }

    private boolean swap(long expected, long replacement) {
        return CpuAtomics.compareAndExchangeLong(Segments.known(words), LOCK, expected, replacement) == expected;
    }
}
