package dev.yonder.internal.protocol.collective;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.message.Members;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The collectives of one team on one rank. Calls wait, hold no engine lock, and go one at a time. */
public final class Collectives {
    final Sequence sequence;
    final ScalarExchange scalar;

    private final Engine engine;
    private final Members members;
    private final ReentrantLock turn = new ReentrantLock();
    private int lastSerial;

    Collectives(Engine engine, Members members, boolean includesLeavers) {
        this.engine = engine;
        this.members = members;
        this.sequence = new Sequence(engine, members, includesLeavers);
        this.scalar = new ScalarExchange(engine, members, sequence);
    }

    public Members members() {
        return members;
    }

    /** Keeps other threads' collectives out until {@link #endTurn}, for a call that is made of several. Reentrant. */
    public void takeTurn(Collective call) {
        HandlerThread.refuse(call.call());
        if (turn.tryLock()) {
            return;
        }
        try {
            turn.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WaitInterruptedException("rank " + engine.rank() + " was interrupted while its " + call.call()
                    + " waited for another thread's collective on the same team");
        }
    }

    public void endTurn() {
        turn.unlock();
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

    private long exchange(Collective call, long signature, @Nullable Op op, DataType type, long bits) {
        takeTurn(call);
        try {
            // A call whose wait was interrupted goes on by itself, since the other members are in it.
            engine.waiting().await(scalar);
            engine.lock();
            try {
                scalar.start(signature, op, type, bits);
            } finally {
                engine.unlock();
            }
            engine.waiting().await(scalar);
            scalar.checkSucceeded();
            return scalar.value();
        } finally {
            endTurn();
        }
    }
}
