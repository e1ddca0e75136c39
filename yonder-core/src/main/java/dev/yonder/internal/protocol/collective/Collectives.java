package dev.yonder.internal.protocol.collective;

import dev.yonder.data.DataType;
import dev.yonder.data.Located;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Spans;
import dev.yonder.internal.memory.SpareBuffers;
import dev.yonder.internal.memory.reduce.Scalars;
import dev.yonder.internal.protocol.rendezvous.PendingSends;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The collectives of one team on one rank. They run one at a time, and callers do not hold the engine lock. */
public final class Collectives {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    final CallSequence sequence;
    final Execution execution;

    private final Engine engine;
    private final Members members;
    private final PendingSends pending;
    private final CollectiveLock callLock;
    private final MovementCalls movements;
    private final ReductionCalls reductions;
    private final Map<Integer, ShrinkAgreement> agreements = new HashMap<>();
    /** The object of the last blocking call, which the next call reuses. */
    private final AtomicReference<@Nullable Call> spare = new AtomicReference<>();

    private Hosts hosts;
    private int lastSerial;
    private int shrinks;

    Collectives(
            Engine engine,
            Rendezvous rendezvous,
            SpareBuffers scratch,
            SlotPool pool,
            Members members,
            boolean includesLeavers) {
        this.engine = engine;
        this.members = members;
        this.hosts = Hosts.separate(members.size());
        this.sequence = new CallSequence(engine, members, includesLeavers);
        this.execution = new Execution(engine, rendezvous, members, sequence, scratch, pool);
        this.pending = rendezvous.pending();
        this.callLock = new CollectiveLock(engine);
        this.movements = new MovementCalls(members);
        this.reductions = new ReductionCalls(this, members);
    }

    /**
     * Sets which members share a host. Every member sets the same, before the first call. By default no two members
     * share one.
     */
    public void place(Hosts known) {
        hosts = known;
        execution.place(known);
    }

    public Hosts hosts() {
        return hosts;
    }

    public MovementCalls movements() {
        return movements;
    }

    public ReductionCalls reductions() {
        return reductions;
    }

    public Members members() {
        return members;
    }

    /** Whether a member has died or a collective has failed. With no lock it may lag. */
    public boolean isBroken() {
        return sequence.isBroken();
    }

    /**
     * Takes the team's collective lock, which keeps other threads' collectives out of a call that consists of several.
     * Reentrant.
     */
    public void lock(Collective call) {
        HandlerThread.refuse(call.call());
        callLock.take(call);
    }

    public void unlock() {
        callLock.end();
    }

    /**
     * Returns the next number, from 1, for an object that the team creates collectively. All members get the same. The
     * caller holds the {@link #lock}.
     */
    public int nextSerial() {
        return ++lastSerial;
    }

    Call newCall() {
        Call call = spare.getAndSet(null);
        return call != null ? call : new Call(execution);
    }

    /**
     * Begins a call on a caller's buffers, for {@link #movements} or {@link #reductions} to complete. This method is small, so
     * that the segments need no {@linkplain Spans allocation}.
     */
    public Call on(MemorySegment source, MemorySegment destination) {
        Call call = newCall();
        call.source.set(source);
        call.destination.set(destination);
        return call;
    }

    /** Makes the call of a collective on uneven arrays, to {@link #run} or {@link #start}. */
    public Call on(UnevenArrays<?> arrays) {
        return arrays.begin(newCall());
    }

    public void barrier(Collective kind) {
        Call call = reductions.barrier(kind);
        runBlocking(call);
        keep(call);
    }

    /** A barrier that tells every member whether all gave the same value. */
    public boolean allSame(Collective kind, long value) {
        Call call = reductions.onWords(kind, kind.signature(), Op.MAX, DataType.LONG, 2);
        // The maximum of the complements gives the minimum, so one all-reduce finds both.
        call.words[0] = value;
        call.words[1] = ~value;
        runBlocking(call);
        boolean same = call.words[0] == ~call.words[1];
        keep(call);
        return same;
    }

    /** Reduces the bits of one element of at most 8 bytes. */
    public long allReduce(Collective kind, Op op, DataType type, long bits) {
        Call call = reductions.onWords(kind, kind.signature(op, type, Collective.NO_ROOT), op, type, 1);
        int shift = LITTLE_ENDIAN ? 0 : Long.SIZE - Byte.SIZE * type.bytes();
        call.words[0] = bits << shift;
        runBlocking(call);
        long result = Scalars.narrow(type, call.words[0] >> shift);
        keep(call);
        return result;
    }

    /** Reduces one pair of a double and an index. */
    public Located allReduce(Collective kind, Op op, double value, int index) {
        DataType type = DataType.DOUBLE_INT;
        Call call = reductions.onWords(kind, kind.signature(op, type, Collective.NO_ROOT), op, type, 1);
        call.words[0] = Double.doubleToRawLongBits(value);
        call.words[1] = LITTLE_ENDIAN ? Integer.toUnsignedLong(index) : (long) index << Integer.SIZE;
        runBlocking(call);
        Located result = new Located(
                Double.longBitsToDouble(call.words[0]), (int) (call.words[1] >>> (LITTLE_ENDIAN ? 0 : Integer.SIZE)));
        keep(call);
        return result;
    }

    /** Reduces an array in place. */
    public void allReduce(Collective kind, Op op, long[] values) {
        MemorySegment memory = MemorySegment.ofArray(values);
        run(reductions.allReduce(on(memory, memory), kind, reductions.predefined(op, DataType.LONG)));
    }

    public void broadcast(Collective kind, int root, MemorySegment data) {
        run(movements.broadcast(on(data, data), kind, root));
    }

    /** Broadcasts a few bytes from the lowest rank of each host to the others on that host. */
    public void broadcastOnHost(Collective kind, MemorySegment data) {
        run(movements.broadcastOnHost(on(Call.UNUSED, data), kind));
    }

    /** Gives every member the blocks of all, in rank order. They have one size, and may be any memory of the caller's. */
    public void allGather(Collective kind, MemorySegment mine, MemorySegment all) {
        run(movements.allGather(on(mine, all), kind, null));
    }

    /** Makes a call and waits for it. However it ends, its buffers are not touched afterwards. */
    public void run(Call call) {
        Spans.checkWritable(call.destination.base());
        Spans.checkReadable(call.source.base());
        runBlocking(call);
        keep(call);
    }

    private void keep(Call call) {
        // The interpreter has let go of the buffers.
        call.reduction = null;
        spare.setRelease(call);
    }

    /** The engine lock is held once to begin and once to end. Copies and reductions run without it. */
    private void runBlocking(Call call) {
        HandlerThread.refuse(call.kind.call());
        if (!tryEnter(call)) {
            enterUnderCallLock(call);
        }
        Throwable thrown = null;
        try {
            execution.runBlocking(call);
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        engine.lock();
        try {
            callLock.endLocked();
            execution.leave(call, thrown);
        } finally {
            engine.unlock();
        }
        if (thrown instanceof Error error) {
            throw error;
        } else if (thrown != null) {
            throw (RuntimeException) thrown;
        }
        call.checkSucceeded();
    }

    private boolean tryEnter(Call call) {
        engine.lock();
        try {
            if (!callLock.isOpen()) {
                return false;
            }
            execution.enterBlocking(call);
            callLock.takeOpen();
            return true;
        } finally {
            engine.unlock();
        }
    }

    private void enterUnderCallLock(Call call) {
        callLock.take(call.kind);
        try {
            tryEnter(call);
        } finally {
            callLock.end();
        }
    }

    /**
     * Breaks the team from its next call on, because this rank gives up between two steps of a composite call. The caller of a
     * blocking one holds the {@link #lock}.
     */
    public void abandon(Collective call, Throwable cause) {
        engine.run(() -> sequence.abandon(call.call(), cause));
    }

    /** Starts a call, which borrows its buffers until it is over. */
    public Completion.Plain start(Call call) {
        HandlerThread.refuse(call.kind.call());
        MemorySegment source = Loan.borrow(call.source.segment());
        call.source.set(source);
        Loan.checkBorrowable(call.destination.segment());
        Loan.checkReadable(source);
        Loan.checkWritable(call.destination.segment());
        pending.admit(PendingSends.COLLECTIVES);
        UnevenArrays<?> arrays = call.arrays;
        lock(call.kind);
        try {
            engine.run(() -> {
                execution.enterAsync(call);
                if (arrays == null) {
                    pending.add(PendingSends.COLLECTIVES, source, call);
                } else {
                    pending.addCopy(PendingSends.COLLECTIVES, arrays.keptBytes(), call);
                }
            });
            return call;
        } finally {
            unlock();
        }
    }

    /**
     * Agrees with the survivors on who they are, and returns the factory that opened their team. If an earlier shrink
     * threw while it waited, the other members are still in it. This call then resumes that shrink, and returns the
     * earlier factory.
     */
    public SurvivorTeamFactory shrink(SurvivorTeamFactory factory) {
        if (members.size() > (long) engine.largestPayload() * Byte.SIZE) {
            throw new LimitExceededException("to shrink a team of " + members.size() + " takes a bit for each in the "
                    + engine.largestPayload() + " bytes of " + engine.settings().describe(Setting.EAGER_BYTES));
        }
        lock(Collective.SHRINK);
        try {
            ShrinkAgreement agreement = engine.locked(() -> enterAgreement(factory));
            engine.waiting().await(agreement);
            shrinks++;
            return agreement.factory();
        } catch (RuntimeException | Error e) {
            abandon(Collective.SHRINK, e);
            throw e;
        } finally {
            unlock();
        }
    }

    private ShrinkAgreement enterAgreement(SurvivorTeamFactory factory) {
        engine.checkRunning();
        ShrinkAgreement agreement = agreement(shrinks);
        if (!agreement.isEntered()) {
            sequence.note(Collective.SHRINK.signature());
            agreement.enter(factory);
        }
        return agreement;
    }

    ShrinkAgreement agreement(int number) {
        return agreements.computeIfAbsent(number, _ -> new ShrinkAgreement(engine, members, sequence, number));
    }

    void lost(int rank, boolean died) {
        sequence.lost(rank, died);
        agreements.values().forEach(ShrinkAgreement::advance);
    }

    void inspect() {
        sequence.inspect();
        agreements.values().forEach(ShrinkAgreement::inspect);
    }

    /**
     * Closes the team for further calls, and runs the action once the running ones have completed. Both happen under
     * the engine lock.
     */
    public void close(Runnable whenIdle) {
        sequence.close(() -> {
            execution.close();
            ShrinkAgreement interrupted = agreements.get(shrinks);
            if (interrupted != null) {
                interrupted.whenOver(this::closeUncollectedSuccessor);
            }
            whenIdle.run();
        });
    }

    /**
     * Closes the new team of a shrink that was interrupted, once this team is closed. No call can collect it then, and its other
     * members must hear of that. Under the engine lock.
     */
    void closeUncollectedSuccessor() {
        ShrinkAgreement interrupted = agreements.get(shrinks);
        if (interrupted != null && interrupted.isEntered()) {
            interrupted.factory().closeOpened();
        }
    }

    /** Frees what the team holds, once the engine has stopped. Under the engine lock. */
    void stop() {
        sequence.stop();
        execution.close();
    }
}
