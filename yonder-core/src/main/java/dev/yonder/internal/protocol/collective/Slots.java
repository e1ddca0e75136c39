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
 * The memory that a team's local ranks share for their collectives. Each rank has two slots that only it writes, one
 * for even rounds and one for odd rounds. {@link SlotRounds} has the rules of their use.
 *
 * <pre>
 * a rank:  byte 0    whether some local rank sleeps until this one posts
 *               64   the local rank that this one sleeps for, plus 1
 *               72   the core that this rank last ran on, if ranks outnumber cores
 *               128  the even slot, and then the odd one
 *
 * a slot:  byte 0    the flag: the last round posted here
 *               8    the call's number, signature and extent
 *               32   data of up to 32 bytes, which travels in the flag's cache line
 *               128  larger data
 * </pre>
 */
final class Slots {
    /** Tells a local rank that sleeps, or whose call is async, to look at the flags. Its word is the team's context. */
    static final int WAKE = FrameTable.COLLECTIVE + 6;

    static final long LINE_BYTES = 64;

    /** The data that a slot holds. A pipeline's pieces are this large, which keeps them in the second-level cache. */
    static final long CAPACITY = 128 << 10;

    private static final long WANTED = 0;
    private static final long SLEEPS_FOR = 64;
    private static final long CORE = 72;
    private static final long FIRST_SLOT = 128;
    private static final long NUMBER = 8;
    private static final long SIGNATURE = 16;
    private static final long EXTENT = 24;
    private static final long SHORT_DATA = 32;
    private static final long DATA = 128;
    private static final long SLOT_BYTES = DATA + CAPACITY;

    /** The distance from one local rank's slot to the next one's. */
    static final long BYTES_PER_RANK = FIRST_SLOT + 2 * SLOT_BYTES;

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

    private long nextCoreReading;
    private boolean hasPostedSinceWake;

    Slots(Engine engine, Members members, Group hostMembers, RawMemory memory) {
        this.engine = engine;
        this.members = members;
        this.hostMembers = hostMembers;
        this.memory = memory;
        this.own = hostMembers.self() * BYTES_PER_RANK;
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

    private static long slot(int localRank, long round) {
        return localRank * BYTES_PER_RANK + FIRST_SLOT + (round & 1) * SLOT_BYTES;
    }

    /** The place of local rank 0's data in a round in which no local rank writes more than so many bytes. */
    static long data(long round, long bytes) {
        assert bytes <= CAPACITY;
        return Schedule.SLOTS + slot(0, round) + (bytes <= LINE_BYTES - SHORT_DATA ? SHORT_DATA : DATA);
    }

    void post(long round, Call call) {
        long slot = own + slot(0, round);
        memory.putLong(slot + NUMBER, call.number);
        memory.putLong(slot + SIGNATURE, call.signature);
        memory.putLong(slot + EXTENT, call.extent);
        // This store pairs with the acquire load in hasPosted. It publishes the data, and says that this rank has
        // finished reading the previous round.
        memory.putLongRelease(slot, round);
        hasPostedSinceWake = true;
        // This store changes no value. It prefetches the other slot's cache line for writing, while this rank has to
        // wait anyway.
        memory.putLong(own + slot(0, round + 1), round - 1);
    }

    boolean hasPosted(int localRank, long round) {
        return memory.getLongAcquire(slot(localRank, round)) >= round;
    }

    /** Polls a local rank's flag for as long as that costs less than a wait, and tells whether it has posted the round. */
    boolean pollForPost(int localRank, long round, boolean mayKeepCore) {
        if (cores != null && mayKeepCore) {
            return pollIfOnOtherCores(cores, localRank, round);
        }
        for (int looks = mayKeepCore && !crowded ? LOOKS_BEFORE_WAIT : 0; !hasPosted(localRank, round); looks--) {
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
    private boolean pollIfOnOtherCores(SharedMemory host, int localRank, long round) {
        if (round >= nextCoreReading) {
            nextCoreReading = round + ROUNDS_PER_CORE_READING;
            host.storeCore(memory.segment().address() + own + CORE);
        }
        if (hasPosted(localRank, round)) {
            return true;
        }
        int core = memory.getInt(own + CORE);
        for (int other = localRank; other < hostMembers.size(); other++) {
            if (memory.getInt(other * BYTES_PER_RANK + CORE) == core && !hasPosted(other, round)) {
                return false;
            }
        }
        wakeSleepers();
        for (long start = System.nanoTime(); !hasPosted(localRank, round); ) {
            if (System.nanoTime() - start > OTHER_CORE_NANOS) {
                return false;
            }
        }
        return true;
    }

    /** Whether a local rank that has posted a round did so in this call. */
    boolean isInCall(int localRank, long round, Call call) {
        long slot = slot(localRank, round);
        return memory.getLong(slot + NUMBER) == call.number
                && memory.getLong(slot + SIGNATURE) == call.signature
                && memory.getLong(slot + EXTENT) == call.extent;
    }

    /** Under the engine lock. */
    void reportMismatch(int localRank, long round, Call call, CallSequence sequence) {
        long slot = slot(localRank, round);
        sequence.belongs(
                call,
                jobRank(localRank),
                memory.getLong(slot + NUMBER),
                memory.getLong(slot + SIGNATURE),
                memory.getLong(slot + EXTENT));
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
