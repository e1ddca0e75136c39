package dev.yonder.internal.protocol.collective;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.message.Rendezvous;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The collectives of one team on one rank. Calls wait, hold no engine lock, and go one at a time. */
public final class Collectives {
    final Sequence sequence;
    final ScalarExchange scalar;
    final Pipeline pipeline;

    private final Engine engine;
    private final Members members;
    private final Turns turns;
    private final Scratch scratch;
    private final Map<Integer, Agreement> agreements = new HashMap<>();
    private Hosts hosts;
    private Movements movements;
    private Combinations combinations;
    private int lastSerial;
    private int shrinks;

    Collectives(Engine engine, Rendezvous rendezvous, Scratch scratch, Members members, boolean includesLeavers) {
        this.engine = engine;
        this.members = members;
        this.sequence = new Sequence(engine, members, includesLeavers);
        this.scalar = new ScalarExchange(engine, members, sequence);
        this.pipeline = new Pipeline(engine, rendezvous, members, sequence);
        this.scratch = scratch;
        this.turns = new Turns(engine);
        place(Hosts.separate(members.size()));
    }

    /** Says which members share a host, alike on all and before the first call. Until then none do. */
    public void place(Hosts known) {
        hosts = known;
        movements = new Movements(members, known);
        combinations = new Combinations(members, known);
        scalar.follow(ScalarPlan.of(members, known));
    }

    public Hosts hosts() {
        return hosts;
    }

    public Movements movements() {
        return movements;
    }

    public Combinations combinations() {
        return combinations;
    }

    public Members members() {
        return members;
    }

    /** Keeps other threads' collectives out until {@link #endTurn}, for a call that is made of several. Reentrant. */
    public void takeTurn(Collective call) {
        HandlerThread.refuse(call.call());
        turns.take(call);
    }

    public void endTurn() {
        turns.end();
    }

    /** Numbers an object that the team makes together, alike on every member and from 1. During a turn. */
    public int nextSerial() {
        return ++lastSerial;
    }

    public void barrier(Collective call) {
        exchange(call, call.signature(), null, DataType.LONG, 0);
    }

    /** A barrier that tells every member whether all gave the same value, which must not be the lowest long. */
    public boolean allSame(Collective call, long value) {
        return exchange(call, call.signature(), null, DataType.LONG, value) != ScalarExchange.DIFFERENT;
    }

    /** Reduces the bits of one element of at most 8 bytes. */
    public long allReduce(Collective call, Op op, DataType type, long bits) {
        return exchange(call, call.signature(op, type, Collective.NO_ROOT), op, type, bits);
    }

    /** A call that ends within one hold of the lock needs no turn, since no other thread can see it under way. */
    private long exchange(Collective call, long signature, @Nullable Op op, DataType type, long bits) {
        HandlerThread.refuse(call.call());
        boolean started;
        engine.lock();
        try {
            started = turns.isOpen();
            if (started) {
                scalar.start(signature, op, type, bits);
                if (scalar.isOver() && scalar.failure() == null) {
                    return scalar.value();
                }
                turns.takeOpen();
            }
        } finally {
            engine.unlock();
        }
        return started ? finishExchange() : exchangeInTurn(call, signature, op, type, bits);
    }

    private long exchangeInTurn(Collective call, long signature, @Nullable Op op, DataType type, long bits) {
        takeTurn(call);
        try {
            return exchange(call, signature, op, type, bits);
        } finally {
            endTurn();
        }
    }

    private long finishExchange() {
        try {
            try {
                engine.waiting().await(scalar);
            } catch (RuntimeException | Error e) {
                if (giveUp(scalar, e)) {
                    throw e;
                }
            }
            scalar.checkSucceeded();
            return scalar.value();
        } finally {
            endTurn();
        }
    }

    /** Gives every member the blocks of all, in rank order. They have one size, and may be any memory of the caller's. */
    public void allGather(Collective call, MemorySegment mine, MemorySegment all) {
        run(movements.allGather(call, mine, all, null));
    }

    /** Makes a call and waits for it. However it ends, its buffers are not touched afterwards. */
    public void run(Call call) {
        Loan.checkWritable(call.destination);
        takeTurn(call.kind);
        List<Loan> loans = new ArrayList<>(2);
        try {
            loans.add(Loan.toRead(call.source));
            loans.add(Loan.toWrite(call.destination));
            MemorySegment destination = loans.getLast().memory();
            if (call.destination.byteSize() > 0 && !Schedule.overlap(destination, call.destination)) {
                // A stand-in goes back whole, also the parts that the call leaves untouched.
                destination.copyFrom(call.destination);
            }
            attend(launch(call, loans.getFirst().memory(), destination, true));
            loans.getLast().settle(destination.byteSize());
        } finally {
            loans.forEach(Loan::recall);
            endTurn();
        }
    }

    private void attend(Execution execution) {
        try {
            execution.attend();
        } catch (RuntimeException | Error e) {
            if (giveUp(execution, e)) {
                throw e;
            }
        }
        if (execution.failure() != null) {
            // Whoever failed the call lets go of its buffers before it unlocks.
            engine.run(execution::checkSucceeded);
        }
    }

    /** Ends a call whose wait threw, and tells whether it must throw too. One that has just succeeded need not. */
    private boolean giveUp(Operation operation, Throwable cause) {
        engine.lock();
        try {
            if (!operation.isOver()) {
                sequence.giveUp(operation, cause);
            } else if (cause instanceof Error) {
                sequence.abandon(operation.name(), cause);
            }
            return operation.failure() != null || cause instanceof Error;
        } finally {
            engine.unlock();
        }
    }

    /** Breaks the team, for a call of several steps that this rank leaves between two of them. During a turn. */
    public void abandon(Collective call, Throwable cause) {
        engine.run(() -> sequence.abandon(call.call(), cause));
    }

    /** Starts a call, which borrows its buffers until it is over. */
    public Completion.Plain start(Call call) {
        Loan.checkBorrowable(call.source);
        Loan.checkBorrowable(call.destination);
        Loan.checkReadable(call.source);
        Loan.checkWritable(call.destination);
        takeTurn(call.kind);
        try {
            return launch(call, call.source, call.destination, false);
        } finally {
            endTurn();
        }
    }

    private Execution launch(Call call, MemorySegment source, MemorySegment destination, boolean attended) {
        Schedule schedule = new Schedule(scratch);
        try {
            call.algorithm.plan(schedule, source, destination);
            Execution execution = new Execution(pipeline, schedule, attended);
            execution.extent = call.extent;
            engine.run(() -> {
                sequence.enter(execution, call.signature);
                pipeline.add(execution);
            });
            return execution;
        } catch (RuntimeException | Error e) {
            schedule.release(false);
            throw e;
        }
    }

    /**
     * Agrees with the members that are left on who they are, and gives the founder that has opened their team. The others
     * cannot be told to forget a shrink whose wait threw, so the next call takes it up again, with its own founder.
     */
    public Founder shrink(Founder founder) {
        if (members.size() > (long) engine.largestPayload() * Byte.SIZE) {
            throw new LimitExceededException("to shrink a team of " + members.size() + " takes a bit for each in "
                    + engine.settings().describe(Setting.EAGER_BYTES));
        }
        takeTurn(Collective.SHRINK);
        try {
            Agreement agreement = engine.locked(() -> enterAgreement(founder));
            engine.waiting().await(agreement);
            shrinks++;
            return agreement.founder();
        } catch (RuntimeException | Error e) {
            abandon(Collective.SHRINK, e);
            throw e;
        } finally {
            endTurn();
        }
    }

    private Agreement enterAgreement(Founder founder) {
        engine.checkRunning();
        Agreement agreement = agreement(shrinks);
        if (!agreement.isEntered()) {
            sequence.note(Collective.SHRINK.signature());
            agreement.enter(founder);
        }
        return agreement;
    }

    Agreement agreement(int number) {
        return agreements.computeIfAbsent(number, _ -> new Agreement(engine, members, sequence, number));
    }

    void lost(int rank, boolean died) {
        sequence.lost(rank, died);
        agreements.values().forEach(Agreement::advance);
    }

    void inspect() {
        sequence.inspect();
        agreements.values().forEach(Agreement::inspect);
    }

    /** Ends this rank's calls. The action runs once those under way are over. Both under the engine lock. */
    public void close(Runnable whenIdle) {
        sequence.close(whenIdle);
    }
}
