package mpi;

import dev.yonder.Epoch;
import dev.yonder.Window;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MPI's rules for when a window may be accessed, which Yonder's own windows do not have. */
final class Epochs {
    /** A lock that the program holds. One that it took with {@link MPI#MODE_NOCHECK} needs no real lock. */
    private static final Object UNCHECKED = new Object();

    private final Window window;
    private final @Nullable Object[] locks;
    private @Nullable Object lockOfAll;
    private @Nullable BitSet started;
    private boolean posted;
    /** A fence opens an epoch only if an access follows it. */
    private boolean fenced;

    private boolean accessedSinceFence;

    Epochs(Window window) {
        this.window = window;
        locks = new Object[window.size()];
    }

    private static void require(boolean holds, String message) {
        Checks.require(holds, MPI.ERR_RMA_SYNC, message);
    }

    private static void requireAssertion(int assertion, int allowed) {
        Checks.require((assertion & ~allowed) == 0, MPI.ERR_ASSERT, "this call does not take assertion", assertion);
    }

    boolean isRank(int rank) {
        return PointToPoint.isRank(locks.length, rank);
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
    boolean admit(int rank) {
        if (!isRank(rank)) {
            return false;
        }
        if (!isLocked(rank) && (started == null || !started.get(rank))) {
            Checks.require(fenced, MPI.ERR_RMA_SYNC, "no fence, start or lock has opened an epoch for rank", rank);
            accessedSinceFence = true;
        }
        return true;
    }

    /** Checks a call that needs a lock, and tells whether it has a target. */
    boolean admitPassive(int rank) {
        if (!isRank(rank)) {
            return false;
        }
        Checks.require(isLocked(rank), MPI.ERR_RMA_SYNC, "this call needs a lock on rank", rank);
        return true;
    }

    void requirePassive() {
        require(anyLocked(), "this call needs a lock");
    }

    void requireNone() {
        requireNoAccessEpoch();
        require(!posted, "an exposure epoch is open; call waitFor first");
    }

    private void requireNoAccessEpoch() {
        require(started == null, "an access epoch is open; call complete first");
        require(!anyLocked(), "a lock is held; unlock first");
    }

    void leaveFence() {
        require(!accessedSinceFence, "accesses since the last fence need another fence first");
        fenced = false;
    }

    void fence(int assertion) {
        requireAssertion(assertion, MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED);
        requireNone();
        window.fence();
        fenced = (assertion & MPI.MODE_NOSUCCEED) == 0;
        accessedSinceFence = false;
    }

    void start(int[] targets, int assertion) {
        requireAssertion(assertion, MPI.MODE_NOCHECK);
        requireNoAccessEpoch();
        leaveFence();
        window.start(targets);
        started = IntStream.of(targets).collect(BitSet::new, BitSet::set, BitSet::or);
    }

    void complete() {
        require(started != null, "complete without start");
        started = null;
        window.complete();
    }

    void post(int[] origins, int assertion) {
        requireAssertion(assertion, MPI.MODE_NOCHECK | MPI.MODE_NOSTORE | MPI.MODE_NOPUT);
        require(!posted, "post twice, with no waitFor between");
        leaveFence();
        window.post(origins);
        posted = true;
    }

    boolean endExposure(boolean waits) {
        require(posted, "waitFor or test without post");
        if (waits) {
            window.awaitComplete();
        }
        posted = !waits && !window.testComplete();
        return !posted;
    }

    void lock(int type, int rank, int assertion) {
        Checks.require(
                type == MPI.LOCK_EXCLUSIVE || type == MPI.LOCK_SHARED, MPI.ERR_LOCKTYPE, "there is no lock type", type);
        requireAssertion(assertion, MPI.MODE_NOCHECK);
        if (!isRank(rank)) {
            return;
        }
        Checks.require(!isLocked(rank), MPI.ERR_RMA_SYNC, "the caller already holds a lock on rank", rank);
        require(started == null, "lock between start and complete");
        leaveFence();
        if (assertion == MPI.MODE_NOCHECK) {
            locks[rank] = UNCHECKED;
        } else {
            locks[rank] = type == MPI.LOCK_SHARED ? window.lockShared(rank) : window.lock(rank);
        }
    }

    void unlock(int rank) {
        if (!isRank(rank)) {
            return;
        }
        Object lock = locks[rank];
        Checks.require(lock != null, MPI.ERR_RMA_SYNC, "unlock without lock of rank", rank);
        locks[rank] = null;
        if (lock instanceof Epoch epoch) {
            epoch.close();
        } else {
            window.flush(rank);
        }
    }

    void lockAll(int assertion) {
        requireAssertion(assertion, MPI.MODE_NOCHECK);
        requireNoAccessEpoch();
        leaveFence();
        lockOfAll = assertion == MPI.MODE_NOCHECK ? UNCHECKED : window.lockAll();
    }

    void unlockAll() {
        Object lock = lockOfAll;
        require(lock != null, "unlockAll without lockAll");
        lockOfAll = null;
        if (lock instanceof Epoch epoch) {
            epoch.close();
        } else {
            window.flushAll();
        }
    }
}
