package dev.yonder.internal.protocol.window.sync;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.window.access.TargetTable;
import dev.yonder.internal.protocol.window.part.PartHeader;
import dev.yonder.internal.protocol.window.part.RankTable;
import dev.yonder.internal.protocol.window.part.WindowContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * The origin's side of a window's locks. A free lock on this host is taken with an atomic on shared memory. Any other
 * lock is requested from the part's owner.
 */
public final class Locks {
    /** In place of a rank, means a shared lock on every member. */
    public static final int ALL = -1;

    private static final int SPINS = 300;

    /**
     * Where ranks share cores, how long one tries for a lock, for each rank of its core, before it joins the owner's queue. Each grant from there needs the owner
     * and then the waiter to run, so a queue that every newcomer joins never empties again. The delay is less than the scheduler
     * may cause there at any point, so no program can tell it from a later call.
     */
    private static final long TRYING_NANOS = 1_000_000;

    /**
     * How long a try-lock that has timed out waits for the owner to say whether it was granted, which takes a round
     * trip.
     */
    private static final long VERDICT_NANOS = 1_000_000_000;

    private final TargetTable targetTable;
    private final WindowContext context;
    private final Engine engine;
    private final int self;
    private final LockQueue queue;

    private final RankTable<LockHolders> holds;

    // Guarded by the engine lock.
    private final Map<Long, LockRequest> requests = new HashMap<>();
    private long lastId;

    public Locks(TargetTable targetTable) {
        this.targetTable = targetTable;
        this.context = targetTable.context();
        this.engine = context.engine();
        this.self = context.members().rank();
        this.queue = new LockQueue(context, Objects.requireNonNull(targetTable.header(self)));
        this.holds = new RankTable<>(context.members().size());
    }

    /** Names each job rank that waits for this rank's lock, with each that holds it. Under the engine lock. */
    public void forEachConflict(BiConsumer<Integer, Integer> waiterAndHolder) {
        queue.forEachConflict(waiterAndHolder);
    }

    LockQueue queue() {
        return queue;
    }

    /** Takes a lock. Returns false if the time ran out. */
    public boolean lock(int rank, boolean exclusive, long timeoutNanos) {
        PartHeader header = HandlerThread.isCurrent() ? null : targetTable.header(rank);
        if (header == null || !header.tryLock(self, exclusive)) {
            if (!exclusive && timeoutNanos == Waiting.FOREVER && sharesAgain(rank)) {
                return true;
            }
            if (!acquire(rank, exclusive, timeoutNanos)) {
                return false;
            }
        }
        LockHolders hold = hold(rank);
        if (exclusive) {
            hold.writer = Thread.currentThread().threadId();
        } else {
            hold.addGranted(Thread.currentThread().threadId());
        }
        return true;
    }

    /**
     * A thread that already holds a shared lock takes it again without queueing. Otherwise it would deadlock with a
     * queued writer that waits for it.
     */
    private boolean sharesAgain(int rank) {
        HandlerThread.refuse("Window.lock");
        targetTable.check(rank, "Window.lock");
        return hold(rank).nest(Thread.currentThread().threadId());
    }

    private LockHolders hold(int rank) {
        LockHolders hold = holds.get(rank);
        return hold != null ? hold : holds.putIfAbsent(rank, new LockHolders(rank));
    }

    private boolean acquire(int rank, boolean exclusive, long timeoutNanos) {
        HandlerThread.refuse("Window.lock");
        targetTable.check(rank, "Window.lock");
        long thread = Thread.currentThread().threadId();
        if (timeoutNanos == Waiting.FOREVER
                && (hold(rank).writer == thread || (exclusive && hold(rank).isReader(thread)))) {
            throw new IllegalStateException(
                    "this thread holds the lock on rank " + rank + " already, and would wait for itself");
        }
        PartHeader header = targetTable.header(rank);
        if (header == null || Thread.currentThread().isVirtual()) {
            return request(rank, exclusive, timeoutNanos);
        }
        // Members that cannot reach the header queue at once, and would pass a rank that only tries.
        if (!engine.waiting().isCrowded()
                || header.sharers() < context.members().size()
                || engine.simulation() != null) {
            return spin(header, exclusive) || request(rank, exclusive, timeoutNanos);
        }
        // Only a queued request is woken, or holds back new readers. So the trying never sleeps, and leaves half of a
        // time limit.
        long start = System.nanoTime();
        long ranksPerCore = Math.ceilDiv(header.sharers(), Runtime.getRuntime().availableProcessors());
        long nanos = Math.min(timeoutNanos / 2, ranksPerCore * TRYING_NANOS);
        if (keepTrying(new Opening(rank, header, exclusive), start, nanos)) {
            return true;
        }
        long spent = timeoutNanos == Waiting.FOREVER ? 0 : System.nanoTime() - start;
        return request(rank, exclusive, Math.max(0, timeoutNanos - spent));
    }

    private boolean spin(PartHeader header, boolean exclusive) {
        for (int i = 0; i < SPINS; i++) {
            if (header.admits(exclusive) && header.tryLock(self, exclusive)) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    private boolean keepTrying(Opening opening, long start, long nanos) {
        long awakeNanos = engine.waiting().leastPollingNanos();
        for (long left = nanos; left > 0 && awakeNanos > 0; left = nanos - (System.nanoTime() - start)) {
            boolean open = engine.waiting().await(opening, Math.min(left, awakeNanos));
            targetTable.check(opening.rank, "Window.lock");
            if (open && opening.header.tryLock(self, opening.exclusive)) {
                return true;
            }
        }
        return false;
    }

    private boolean request(int rank, boolean exclusive, long timeoutNanos) {
        LockRequest request = engine.locked(() -> {
            targetTable.check(rank, "Window.lock");
            return new LockRequest(rank, exclusive).send();
        });
        try {
            if (!engine.waiting().await(request, timeoutNanos)) {
                engine.run(request::withdraw);
                engine.waiting().await(request, VERDICT_NANOS);
            }
        } catch (RuntimeException | Error e) {
            engine.run(request::disown);
            throw e;
        }
        if (!request.isOver()) {
            engine.run(request::disown);
            return false;
        }
        request.checkSucceeded();
        return request.granted;
    }

    /** Takes every member's lock shared. Going in rank order, it cannot deadlock with another that does. */
    public void lockAll() {
        int taken = 0;
        try {
            for (; taken < context.members().size(); taken++) {
                lock(taken, false, Waiting.FOREVER);
            }
        } catch (RuntimeException | Error e) {
            try {
                unlockShared(taken, Thread.currentThread().threadId());
            } catch (RuntimeException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    /** Flushes and unlocks one member, or {@link #ALL} that {@link #lockAll} locked, for the thread that locked. */
    public void unlock(int rank, boolean exclusive, long taker) {
        if (rank == ALL) {
            unlockShared(context.members().size(), taker);
        } else if (!release(rank, exclusive, taker)) {
            targetTable.flush(rank);
        }
    }

    private void unlockShared(int ranks, long taker) {
        Attempts attempts = new Attempts();
        IntStream.range(0, ranks).forEach(rank -> attempts.run(() -> release(rank, false, taker)));
        if (ranks > 0) {
            attempts.run(() -> targetTable.flushAll("Epoch.close"));
        }
        attempts.throwFirstFailure();
    }

    /** Releases a lock. Returns true if the caller need not flush afterwards. */
    private boolean release(int rank, boolean exclusive, long taker) {
        LockHolders hold = hold(rank);
        if (exclusive) {
            hold.writer = 0;
        } else if (!hold.releaseShare(taker)) {
            return false;
        }
        PartHeader header = targetTable.header(rank);
        if (header == null) {
            releaseRemote(rank, exclusive);
            return false;
        }
        if (header.unlock(self, exclusive)) {
            tellReleased(rank);
        }
        targetTable.wakeups().ring(rank);
        return true;
    }

    private void releaseRemote(int rank, boolean exclusive) {
        try {
            targetTable.check(rank, "Epoch.close");
            targetTable.origin().sendBehindAccesses(rank, SyncFrames.UNLOCK, exclusive ? 1 : 0);
        } catch (IllegalStateException e) {
            engine.run(() -> abandonIfClosed(rank));
            throw e;
        }
    }

    /**
     * If another thread closes the window while this lock is being taken or released, the close does not see it. So the
     * owner is told here.
     */
    private void abandonIfClosed(int rank) {
        if (targetTable.isClosed() && engine.isRunning()) {
            context.tell(rank, SyncFrames.ABANDON, 0, 0);
        }
    }

    private void tellReleased(int rank) {
        engine.run(() -> context.tell(rank, SyncFrames.RELEASED, 0, 0));
    }

    void onVerdict(Frame frame) {
        LockRequest request = requests.remove(frame.word(1));
        if (request == null) {
            throw frame.malformed("answers no claim");
        }
        long outcome = frame.word(2);
        request.granted = outcome == SyncFrames.GRANTED;
        request.end(outcome >= 0 ? new PeerFailedException((int) outcome, frame.text()) : null);
        if (request.disowned) {
            request.giveBack();
        }
    }

    /** Under the engine lock. */
    public void died(int rank) {
        for (LockRequest request : requests.values()) {
            if (request.rank == rank) {
                request.fail(engine.roster().lost(request.awaitedRank(), request));
            }
        }
        queue.died(rank);
    }

    /**
     * Fails the threads that wait for locks. If this rank still holds locks, it tells their owners to refuse all
     * waiters, and throws. Under the engine lock.
     */
    public void abandon(boolean leaving) {
        dropRequests();
        List<Integer> held = holds.values().stream()
                .filter(LockHolders::isHeld)
                .map(hold -> hold.rank)
                .toList();
        held.forEach(rank -> context.tell(rank, SyncFrames.ABANDON, leaving ? 1 : 0, 0));
        if (!held.isEmpty()) {
            throw new IllegalStateException("rank " + engine.rank() + (leaving ? " left the job" : " closed a window")
                    + " while it held the lock of " + (held.size() == 1 ? "rank " + held.getFirst() : "ranks " + held)
                    + ": the Epoch of a Window.lock was never closed");
        }
    }

    /** Ends the waits for locks of a window that is closed. Under the engine lock. */
    public void dropRequests() {
        for (LockRequest request : List.copyOf(requests.values())) {
            request.disown();
            request.fail(context.closed());
        }
    }

    private static String describeLock(int rank, boolean exclusive) {
        return (exclusive ? "the exclusive" : "a shared") + " lock on rank " + rank + "'s part of a window";
    }

    /** The wait for a moment in which a lock on this host can be taken. */
    private record Opening(int rank, PartHeader header, boolean exclusive) implements Wait {
        @Override
        public boolean isOver() {
            try {
                return header.admits(exclusive);
            } catch (IllegalStateException windowIsClosed) {
                return true;
            }
        }

        @Override
        public String describe() {
            return describeLock(rank, exclusive);
        }
    }

    /** A request in the owner's queue. Guarded by the engine lock. */
    private final class LockRequest extends Completion.Plain {
        private final long id = ++lastId;
        private final int rank;
        private final boolean exclusive;
        private boolean granted;
        private boolean disowned;

        LockRequest(int rank, boolean exclusive) {
            this.rank = rank;
            this.exclusive = exclusive;
        }

        LockRequest send() {
            requests.put(id, this);
            context.tell(rank, SyncFrames.LOCK, id, exclusive ? 1 : 0);
            return this;
        }

        void withdraw() {
            if (!isOver()) {
                context.tell(rank, SyncFrames.WITHDRAW, id, 0);
            }
        }

        /** Withdraws a request that nobody waits for any more, and unlocks if it has been granted. */
        void disown() {
            if (!disowned && engine.isRunning()) {
                disowned = true;
                withdraw();
                giveBack();
            }
        }

        void giveBack() {
            if (granted) {
                context.tell(rank, SyncFrames.UNLOCK, exclusive ? 1 : 0, 0);
            }
        }

        @Override
        public String describe() {
            return describeLock(rank, exclusive);
        }

        @Override
        public int awaitedRank() {
            return context.members().jobRank(rank);
        }

        @Override
        public boolean isForLock() {
            return true;
        }
    }
}
