package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.SpareBuffers;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a team's calls one after the other. The caller of a blocking call executes its steps itself, with no lock. An
 * async call's steps run under the engine lock, on whichever thread drives progress. Methods are called under that lock
 * unless they say otherwise. This object is also the {@link Wait} of a blocking call that waits for
 * anything but its {@link Transfers}, and is over when that call can continue.
 */
final class Execution implements Wait {
    final Transfers transfers;
    final Members members;

    private final Engine engine;
    private final CallSequence sequence;
    private final Interpreter interpreter;
    private final Runnable resume = this::resume;

    /** The async calls that are not over. The first is running. */
    private final ArrayDeque<Call> asyncCalls = new ArrayDeque<>(1);

    private volatile boolean hasAsyncCalls;
    private @Nullable Call blocking;

    /** The call whose steps are being done. */
    private @Nullable Call running;

    private boolean driving;
    private boolean paused;
    private boolean closed;

    /** Whether the blocking call has driven progress. */
    private boolean polled;

    Execution(
            Engine engine,
            Rendezvous rendezvous,
            Members members,
            CallSequence sequence,
            SpareBuffers scratch,
            SlotPool pool) {
        this.engine = engine;
        this.members = members;
        this.sequence = sequence;
        this.transfers = new Transfers(engine, rendezvous, members, sequence, this::drive);
        this.interpreter = new Interpreter(engine, members, sequence, transfers, scratch, pool);
    }

    void place(Hosts hosts) {
        interpreter.place(hosts);
    }

    void enterBlocking(Call call) {
        checkMayEnter(call);
        sequence.enter(call);
        blocking = call;
        if (running == null && asyncCalls.isEmpty()) {
            running = call;
        }
    }

    private void checkMayEnter(Call call) {
        engine.checkRunning();
        // Another thread may have closed the team, and freed its slots, since the caller looked.
        if (closed) {
            throw new IllegalStateException("the team is closed");
        }
        // A second call can arrive here during a blocking call only from inside a user's reducer.
        if (blocking != null) {
            throw new IllegalStateException("a reducer must not communicate, but it called " + call.kind.call());
        }
    }

    /** Does a call's steps until they are done or it has failed. With no lock. */
    void runBlocking(Call call) {
        if (hasAsyncCalls) {
            engine.waiting().await(this);
        }
        if (call.isOver()) {
            return;
        }
        interpreter.begin(call);
        polled = false;
        while (!interpreter.advance(call, true) && !call.isOver()) {
            polled = true;
            engine.waiting().await(interpreter.awaitsTransfers() ? transfers : this, Waiting.FOREVER);
        }
    }

    /** Ends the blocking call. Nothing touches its buffers afterwards. */
    void leave(Call call, @Nullable Throwable thrown) {
        if (thrown == null) {
            sequence.exit(call);
            call.succeed();
        } else if (!call.isOver()) {
            sequence.giveUp(call, thrown);
        }
        blocking = null;
        if (asyncCalls.isEmpty()) {
            running = null;
            interpreter.end(call.failure() == null);
        }
        if (closed) {
            close();
        } else if (!polled && interpreter.hasSlots()) {
            // A rank that arrives last in every call never waits, and so never drives progress. It must still send what
            // it has packed and serve its peers.
            engine.pollNowAndThen();
        }
    }

    @Override
    public boolean isOver() {
        Call call = blocking;
        return call == null || call.isOver() || (!hasAsyncCalls && interpreter.canGoOn());
    }

    @Override
    public void beforeSleep() {
        if (!hasAsyncCalls) {
            interpreter.askToBeWoken();
        }
    }

    @Override
    public String describe() {
        return Objects.requireNonNull(blocking).describe();
    }

    @Override
    public int awaitedRank() {
        return Objects.requireNonNull(blocking).awaitedRank();
    }

    void enterAsync(Call call) {
        checkMayEnter(call);
        sequence.enter(call);
        asyncCalls.addLast(call);
        hasAsyncCalls = true;
        if (asyncCalls.size() == 1) {
            drive();
        }
    }

    void release(Call call, @Nullable Throwable failure) {
        if (failure != null && !call.isOver()) {
            sequence.giveUp(call, failure);
        }
        call.held = false;
        drive();
    }

    /** Takes the first async call as far as it can go. */
    private void drive() {
        Call call = asyncCalls.peekFirst();
        if (call == null || call.held || driving || paused || !engine.isRunning()) {
            return;
        }
        driving = true;
        try {
            if (running == null) {
                running = call;
                interpreter.begin(call);
            }
            proceed(call);
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!call.isOver()) {
                sequence.giveUp(call, e);
            }
        } finally {
            driving = false;
        }
        if (closed) {
            close();
        }
    }

    private void proceed(Call call) {
        while (!interpreter.advance(call, false)) {
            if (call.isOver() || handOver(call)) {
                return;
            }
            interpreter.askToBeWoken();
            if (!interpreter.canGoOn()) {
                return;
            }
        }
        retire(call, true);
        sequence.exit(call);
        call.succeed();
    }

    /** Pauses the call to release the lock after a slice of work, or for a chore. Returns whether it paused. */
    private boolean handOver(Call call) {
        Runnable chore = interpreter.takeChore();
        if (chore != null) {
            Loan pinned = interpreter.pinTemporaries();
            try {
                Thread.ofVirtual().name("yonder-reducer-" + engine.rank()).start(() -> runChore(call, chore, pinned));
            } catch (OutOfMemoryError e) {
                unpin(pinned);
                throw e;
            }
        } else if (interpreter.takeBreak()) {
            engine.later(resume);
        } else {
            return false;
        }
        paused = true;
        return true;
    }

    /**
     * Runs a user's reducer, or makes long arrays, with no lock. That touches none of the caller's buffers, so the call may fail and
     * release those in the meantime.
     */
    private void runChore(Call call, Runnable chore, @Nullable Loan pinned) {
        Throwable failure = null;
        try {
            if (!call.isOver()) {
                chore.run();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        engine.lock();
        try {
            unpin(pinned);
            if (failure != null && !call.isOver()) {
                sequence.giveUp(call, failure);
            }
            resume();
        } finally {
            engine.unlock();
        }
    }

    private static void unpin(@Nullable Loan temporaries) {
        if (temporaries != null) {
            temporaries.unpin();
        }
    }

    private void resume() {
        paused = false;
        drive();
    }

    @SuppressWarnings("ReferenceEquality") // A call is its own identity.
    private void retire(Call call, boolean succeeded) {
        asyncCalls.remove(call);
        if (running == call) {
            interpreter.end(succeeded);
            running = asyncCalls.isEmpty() ? blocking : null;
            if (!asyncCalls.isEmpty()) {
                engine.later(this::drive);
            }
        } else if (running == null && asyncCalls.isEmpty()) {
            running = blocking;
        }
        // This store pairs with the load in runBlocking, and hands the interpreter over to the blocking call's thread.
        hasAsyncCalls = !asyncCalls.isEmpty();
    }

    /** Releases what a failing call holds. A blocking call's thread releases the rest in {@link #leave}. */
    @SuppressWarnings("ReferenceEquality") // A call is its own identity.
    void abandon(Call call, RuntimeException cause) {
        if (running == call) {
            transfers.abandon(cause);
        }
        if (blocking != call) {
            retire(call, false);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A call is its own identity.
    void forEachAwaited(Call call, boolean withOffers, IntConsumer action) {
        if (running == call) {
            transfers.forEachAwaited(withOffers, action);
            interpreter.forAwaitedLocalRank(action);
        }
    }

    /**
     * Handles a WAKE frame from a local rank. The frame may be for an earlier round than the one that the call now
     * waits for.
     */
    void wake() {
        if (hasAsyncCalls) {
            drive();
        } else if (blocking != null) {
            interpreter.askToBeWoken();
        }
    }

    /** Frees the slots as soon as no thread is using them. */
    void close() {
        closed = true;
        if (blocking == null && !driving) {
            interpreter.close();
        }
    }
}
