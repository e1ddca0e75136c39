package dev.yonder.mpi.window;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.error.PeerFailedException;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Ranks;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MPI's rules for when a window may be accessed, which Yonder's own windows do not have. */
public final class Epochs {
    // The assertions and the kinds of lock, with Open MPI's numbers.
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    /** A lock that the program holds. One that it took with {@code MODE_NOCHECK} needs no real lock. */
    private static final Object UNCHECKED = new Object();

    /** A yield that finds no other thread to run takes a fraction of the time of so many fences. */
    private static final int SYNCS_PER_YIELD = 256;

    private final Window window;
    private final @Nullable Object[] locks;
    /** How often the program holds each rank's shared lock, which Open MPI lets it take again. */
    private final int[] shares;

    /** A monitor for each rank, under which threads take and give up their shares in turn. */
    private final Object[] turns;

    private @Nullable Object lockOfAll;
    private @Nullable BitSet started;
    private boolean posted;
    /** A fence opens an epoch only if an access follows it. */
    private boolean fenced;

    private boolean accessedSinceFence;

    /** A hint, so races do no harm. */
    private int syncs;

    public Epochs(Window window) {
        this.window = window;
        locks = new Object[window.size()];
        shares = new int[window.size()];
        turns = Stream.generate(Object::new).limit(window.size()).toArray();
    }

    private static void require(boolean holds, String message) {
        Checks.require(holds, ErrorClass.RMA_SYNC, message);
    }

    private static void requireAssertion(int assertion, int allowed) {
        Checks.require((assertion & ~allowed) == 0, ErrorClass.ASSERT, "this call does not take assertion", assertion);
    }

    public boolean isRank(int rank) {
        return Ranks.isProcess(rank, locks.length);
    }

    private boolean isLocked(int rank) {
        return locks[rank] != null || lockOfAll != null;
    }

    private boolean anyLocked() {
        for (Object lock : locks) {
            if (lock != null) {
                return true;
            }
        }
        return lockOfAll != null;
    }

    /** Checks an access, and tells whether it has a target. */
    public boolean admit(int rank) {
        if (!isRank(rank)) {
            return false;
        }
        if (!isLocked(rank) && (started == null || !started.get(rank))) {
            Checks.require(fenced, ErrorClass.RMA_SYNC, "no fence, start or lock has opened an epoch for rank", rank);
            accessedSinceFence = true;
        }
        return true;
    }

    /** Checks a call that needs a lock, and tells whether it has a target. */
    public boolean admitPassive(int rank) {
        if (!isRank(rank)) {
            return false;
        }
        Checks.require(isLocked(rank), ErrorClass.RMA_SYNC, "this call needs a lock on rank", rank);
        return true;
    }

    public void requirePassive() {
        require(anyLocked(), "this call needs a lock");
    }

    public void requireNone() {
        requireNoAccessEpoch();
        require(!posted, "an exposure epoch is open; call waitFor first");
    }

    private void requireNoAccessEpoch() {
        require(started == null, "an access epoch is open; call complete first");
        require(!anyLocked(), "a lock is held; unlock first");
    }

    private void leaveFence() {
        require(!accessedSinceFence, "accesses since the last fence need another fence first");
        fenced = false;
    }

    public void fence(int assertion) {
        requireAssertion(assertion, MODE_NOSTORE | MODE_NOPUT | MODE_NOPRECEDE | MODE_NOSUCCEED);
        requireNone();
        window.fence();
        fenced = (assertion & MODE_NOSUCCEED) == 0;
        accessedSinceFence = false;
    }

    public void start(int[] targets, int assertion) {
        requireAssertion(assertion, MODE_NOCHECK);
        requireNoAccessEpoch();
        leaveFence();
        window.start(targets);
        started = IntStream.of(targets).collect(BitSet::new, BitSet::set, BitSet::or);
    }

    public void complete() {
        require(started != null, "complete without start");
        started = null;
        window.complete();
    }

    public void post(int[] origins, int assertion) {
        requireAssertion(assertion, MODE_NOCHECK | MODE_NOSTORE | MODE_NOPUT);
        require(!posted, "post twice, with no waitFor between");
        leaveFence();
        window.post(origins);
        posted = true;
    }

    public boolean endExposure(boolean waits) {
        require(posted, "waitFor or test without post");
        if (waits) {
            window.awaitComplete();
        }
        posted = !waits && !window.testComplete();
        return !posted;
    }

    public void lock(int type, int rank, int assertion) {
        Checks.require(
                type == LOCK_EXCLUSIVE || type == LOCK_SHARED, ErrorClass.LOCKTYPE, "there is no lock type", type);
        requireAssertion(assertion, MODE_NOCHECK);
        if (isRank(rank)) {
            synchronized (turns[rank]) {
                acquire(type, rank, assertion);
            }
        }
    }

    private void acquire(int type, int rank, int assertion) {
        if (type == LOCK_SHARED && shares[rank] > 0) {
            shares[rank]++;
            return;
        }
        Checks.require(!isLocked(rank), ErrorClass.RMA_SYNC, "the caller already holds a lock on rank", rank);
        require(started == null, "lock between start and complete");
        leaveFence();
        if (assertion == MODE_NOCHECK) {
            locks[rank] = UNCHECKED;
        } else {
            locks[rank] = type == LOCK_SHARED ? window.lockShared(rank) : window.lock(rank);
        }
        shares[rank] = type == LOCK_SHARED ? 1 : 0;
    }

    public void unlock(int rank) {
        if (isRank(rank)) {
            synchronized (turns[rank]) {
                release(rank);
            }
        }
    }

    private void release(int rank) {
        Object lock = locks[rank];
        Checks.require(lock != null, ErrorClass.RMA_SYNC, "unlock without lock of rank", rank);
        if (shares[rank] > 0 && --shares[rank] > 0) {
            window.flush(rank);
            return;
        }
        locks[rank] = null;
        if (lock instanceof Epoch epoch) {
            epoch.close();
        } else {
            window.flush(rank);
        }
    }

    /** Gives up every lock, also after one whose rank is lost, and then throws the first such loss. */
    public void unlockEverything() {
        PeerFailedException firstLoss = null;
        for (int rank = 0; rank < locks.length; rank++) {
            while (locks[rank] != null) {
                try {
                    unlock(rank);
                } catch (PeerFailedException lost) {
                    firstLoss = firstLoss != null ? firstLoss : lost;
                }
            }
        }
        if (lockOfAll != null) {
            unlockAll();
        }
        if (firstLoss != null) {
            throw firstLoss;
        }
    }

    public void lockAll(int assertion) {
        requireAssertion(assertion, MODE_NOCHECK);
        requireNoAccessEpoch();
        leaveFence();
        lockOfAll = assertion == MODE_NOCHECK ? UNCHECKED : window.lockAll();
    }

    public void unlockAll() {
        Object lock = lockOfAll;
        require(lock != null, "unlockAll without lockAll");
        lockOfAll = null;
        if (lock instanceof Epoch epoch) {
            epoch.close();
        } else {
            window.flushAll();
        }
    }

    /**
     * Orders the caller's loads and stores. Programs wait for a flag in shared memory by a loop around this, which must not keep
     * the flag's writer from the core.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    public void sync() {
        VarHandle.fullFence();
        if (++syncs % SYNCS_PER_YIELD == 0) {
            Thread.yield();
        }
    }
}
