package dev.yonder.internal.protocol.collective;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a team's local ranks share for their collectives. Each rank has a ring of cells and an area for slots, which
 * only it writes. A round takes the next cell for its flag and any short data, and a slot of the right size for longer data.
 * {@link SlotRounds} has the rules of their use.
 *
 * <pre>
 * a rank:  byte 0    whether some local rank sleeps until this one posts
 *               64   the local rank that this one sleeps for, plus 1
 *               72   the core that this rank last ran on, if ranks outnumber cores
 *               128  the cells, and then the slots
 *
 * a cell:  byte 0    the flag: the last round posted here
 *               8    the call's number with the slot's place, its signature and its extent
 *               32   data, of which the first 32 bytes travel in the flag's cache line
 * </pre>
 */
final class Slots {
    /** Tells a local rank that sleeps, or whose call is async, to look at the flags. Its word is the team's context. */
    static final int WAKE = FrameTable.COLLECTIVE + 6;

    static final long LINE_BYTES = 64;

    /** The most data that a slot holds. A pipeline's pieces are this large, which keeps them in the second-level cache. */
    static final long CAPACITY = 256 << 10;

    private static final long WANTED = 0;
    private static final long SLEEPS_FOR = 64;
    private static final long CORE = 72;
    private static final long FIRST_CELL = 128;
    private static final long NUMBER = 8;
    private static final long SIGNATURE = 16;
    private static final long EXTENT = 24;
    private static final long SHORT_DATA = 32;
    private static final int NUMBER_BITS = 48;
    private static final long CELL_BYTES = 512;
    private static final long MOST_SHORT_BYTES = CELL_BYTES - SHORT_DATA;

    /** A power of two, which bounds how many rounds one local rank can be ahead of another. */
    static final int CELLS = 8;

    static final long FIRST_SLOT = FIRST_CELL + CELLS * CELL_BYTES;

    /**
     * Holds the slots of all rounds that may still be read, and the room that is lost where they wrap. It is also larger than a
     * core's second-level cache. A cache line has left the readers' caches by the time that it is written again, and so need not be
     * taken from them. That halves the time of a long copy.
     */
    private static final long SLOT_AREA_BYTES = (CELLS + 1) * CAPACITY;
    /** The distance from one local rank's data to the next one's. */
    static final long BYTES_PER_RANK = FIRST_SLOT + SLOT_AREA_BYTES;

    static final int NOBODY = -1;

    /** About a microsecond, in which ranks that work in step have posted. Leaving a wait would delay the next round. */
    private static final int LOOKS_BEFORE_WAIT = 1024;

    /** The time that another core takes to switch between a few ranks. */
    private static final long OTHER_CORE_NANOS = 8_000;

    /** Linux moves a busy thread far less often than this, and asking for the core is a system call. */
    private static final int ROUNDS_PER_CORE_READING = 32;

    private final Engine engine;
    private final Members members;
    private final Group hostMembers;
    private final RawMemory memory;
    private final long own;
    private final boolean crowded;
    /** What tells the cores, if there are too few for the ranks and each rank watches all flags. */
    private final @Nullable SharedMemory cores;

    /** The latest round in which this rank has seen each local rank's flag. */
    private final long[] seen;

    /** The round that is open. */
    private long round;

    /** A round that all local ranks are known to have posted. */
    private long postedByAll;

    /** Where the last slot begins. It is the same on all local ranks for as long as their calls match. */
    private long slot;

    private long usedCellBytes;
    private long nextCoreReading;
    private boolean hasPostedSinceWake;

    Slots(Engine engine, Members members, Group hostMembers, RawMemory memory) {
        this.engine = engine;
        this.members = members;
        this.hostMembers = hostMembers;
        this.memory = memory;
        this.own = hostMembers.self() * BYTES_PER_RANK;
        this.seen = new long[hostMembers.size()];
        this.crowded = engine.waiting().isCrowded();
        this.cores = crowded && hostMembers.size() <= SlotRounds.RADIX
                ? engine.directory().sharedMemory()
                : null;
    }

    RawMemory memory() {
        return memory;
    }

    int jobRank(int localRank) {
        return members.jobRank(hostMembers.rank(localRank));
    }

    private static long cell(int localRank, long round) {
        return localRank * BYTES_PER_RANK + FIRST_CELL + (round & (CELLS - 1)) * CELL_BYTES;
    }

    long round() {
        return round;
    }

    /**
     * Whether all have finished reading what this rank overwrites in the next round. A rank that has posted a round has
     * finished with the earlier ones.
     */
    boolean hasRoom() {
        return postedByAll >= round + 2 - CELLS;
    }

    /** The round to wait for if there is no room. It frees half of the cells, so that the next rounds need not look. */
    long roundThatMakesRoom() {
        return round + 1 - CELLS / 2;
    }

    /** Polls for a past round that all must have posted, and returns a local rank that has not, or {@link #NOBODY}. */
    int pollForAll(long past, boolean mayKeepCore) {
        long least = round;
        for (int localRank = 0; localRank < SlotRounds.watched(hostMembers.size()); localRank++) {
            if (localRank != hostMembers.self()) {
                if (seen[localRank] < past && !pollForPost(localRank, past, mayKeepCore)) {
                    return localRank;
                }
                least = Math.min(least, seen[localRank]);
            }
        }
        postedByAll = least;
        return NOBODY;
    }

    /** Begins the next round, in which no local rank writes more than so many bytes. Returns local rank 0's offset. */
    long open(long bytes) {
        assert bytes <= CAPACITY;
        round++;
        if (bytes <= MOST_SHORT_BYTES) {
            usedCellBytes = SHORT_DATA + bytes;
            return cell(0, round) + SHORT_DATA;
        }
        usedCellBytes = SHORT_DATA;
        slot = slotAfter(slot, bytes);
        return slot;
    }

    /** Slots descend, so that what a reader's core prefetches beyond one is not what the next round writes. */
    static long slotAfter(long previous, long bytes) {
        return ((previous - bytes < FIRST_SLOT ? BYTES_PER_RANK : previous) - bytes) & -LINE_BYTES;
    }

    /**
     * The call's number, and the last slot's place. A rank can get past a mismatch that only others have seen, and would then look
     * for a later call's data in the wrong place.
     */
    private long stamp(Call call) {
        return ((slot / LINE_BYTES) << NUMBER_BITS) | call.number;
    }

    void post(Call call) {
        long cell = own + cell(0, round);
        memory.putLong(cell + NUMBER, stamp(call));
        memory.putLong(cell + SIGNATURE, call.signature);
        memory.putLong(cell + EXTENT, call.extent);
        // This store pairs with the acquire load in hasPosted. It publishes the data, and says that this rank has
        // finished reading the previous round.
        memory.putLongRelease(cell, round);
        hasPostedSinceWake = true;
        takeNextCell();
    }

    /** Prefetches for writing the cache lines that another such round would fill, while this rank has to wait anyway. */
    private void takeNextCell() {
        long next = own + cell(0, round + 1);
        // The flag keeps its value. The data is overwritten, so all must have read it.
        memory.putLong(next, round + 1 - CELLS);
        for (long line = LINE_BYTES; line < usedCellBytes && hasRoom(); line += LINE_BYTES) {
            memory.putLong(next + line, 0);
        }
    }

    boolean hasPosted(int localRank, long wanted) {
        return memory.getLongAcquire(cell(localRank, wanted)) >= wanted;
    }

    /** Polls a local rank's flag for as long as that costs less than a wait, and tells whether it has posted the round. */
    boolean pollForPost(int localRank, long wanted, boolean mayKeepCore) {
        boolean posted = (cores != null && mayKeepCore)
                ? pollIfOnOtherCores(cores, localRank, wanted)
                : look(localRank, wanted, (mayKeepCore && !crowded) ? LOOKS_BEFORE_WAIT : 0);
        if (posted) {
            seen[localRank] = wanted;
        }
        return posted;
    }

    private boolean look(int localRank, long wanted, int furtherLooks) {
        for (int looks = furtherLooks; !hasPosted(localRank, wanted); looks--) {
            if (looks == 0) {
                return false;
            }
        }
        return true;
    }

    /**
     * A rank of this core that has yet to post needs the core at once. If there is none, the ranks of this core all wait for
     * the same posts, and a switch to one of them would only have to be undone.
     */
    private boolean pollIfOnOtherCores(SharedMemory host, int localRank, long wanted) {
        if (round >= nextCoreReading) {
            nextCoreReading = round + ROUNDS_PER_CORE_READING;
            host.storeCore(memory.segment().address() + own + CORE);
        }
        if (hasPosted(localRank, wanted)) {
            return true;
        }
        int core = memory.getInt(own + CORE);
        for (int other = 0; other < hostMembers.size(); other++) {
            if (memory.getInt(other * BYTES_PER_RANK + CORE) == core && !hasPosted(other, wanted)) {
                return false;
            }
        }
        wakeSleepers();
        for (long start = System.nanoTime(); !hasPosted(localRank, wanted); ) {
            if (System.nanoTime() - start > OTHER_CORE_NANOS) {
                return false;
            }
        }
        return true;
    }

    /** Whether a local rank that has posted the open round did so in this call. */
    boolean isInCall(int localRank, Call call) {
        long cell = cell(localRank, round);
        return memory.getLong(cell + NUMBER) == stamp(call)
                && memory.getLong(cell + SIGNATURE) == call.signature
                && memory.getLong(cell + EXTENT) == call.extent;
    }

    /** Under the engine lock. */
    void reportMismatch(int localRank, Call call, CallSequence sequence) {
        long cell = cell(localRank, round);
        long number = memory.getLong(cell + NUMBER) & ((1L << NUMBER_BITS) - 1);
        int source = jobRank(localRank);
        if (sequence.belongs(call, source, number, memory.getLong(cell + SIGNATURE), memory.getLong(cell + EXTENT))) {
            sequence.mismatch(
                    number, "ranks " + engine.rank() + " and " + source + " came to it through different calls");
        }
    }

    /** Has a local rank send {@link #WAKE} after its next post. The caller then looks at the flag once more. */
    void askToBeWoken(int localRank) {
        memory.putLong(own + SLEEPS_FOR, localRank + 1L);
        memory.putLongRelease(localRank * BYTES_PER_RANK + WANTED, 1);
        // This fence pairs with the one in wakeSleepers: either the other rank sees the request, or the caller sees the
        // flag.
        VarHandle.fullFence();
    }

    /**
     * Wakes the ranks that wait for this rank's posts. Call it before waiting or returning. Delaying the fence until
     * then overlaps it with other work.
     */
    void wakeSleepers() {
        if (hasPostedSinceWake) {
            hasPostedSinceWake = false;
            VarHandle.fullFence();
            if (memory.getLongAcquire(own + WANTED) != 0) {
                wakeEachSleeper();
            }
        }
    }

    private void wakeEachSleeper() {
        // The flag is cleared atomically, so the loads below see every request that was made before it was cleared.
        memory.compareAndSetLong(own + WANTED, 1, 0);
        long mark = hostMembers.self() + 1L;
        engine.lock();
        try {
            for (int localRank = 0; localRank < hostMembers.size() && engine.isRunning(); localRank++) {
                long word = localRank * BYTES_PER_RANK + SLEEPS_FOR;
                if (memory.getLongAcquire(word) == mark && memory.compareAndSetLong(word, mark, 0)) {
                    Peer peer = engine.peer(jobRank(localRank));
                    peer.post(WAKE, members.context());
                    peer.push();
                }
            }
        } finally {
            engine.unlock();
        }
    }

    boolean isCounted() {
        return engine.meter().watchesTransfers();
    }

    /** Counts what a local rank reads of this rank's slot in a round as one operation. */
    void count(int localRank, long bytes) {
        engine.meter().sent(jobRank(localRank), TransferPath.MAPPED, bytes);
    }
}
