package dev.yonder.internal.protocol.window;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.atomic.Stripes;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.protocol.window.part.WindowContext;

/**
 * One thread's wait for a stripe, which is the lock that guards atomics on a range of a mapped part. The wait can be
 * long if the holder is paused or dead, or if other threads keep winning the lock. A thread that holds the engine lock
 * must not wait long, so it gives up, and the frame that it was applying is deferred.
 */
final class StripeWait implements Stripes.Watch, Wait {
    private static final String NEED = "it was updating a window atomically";

    /** How long a thread that holds the engine lock waits. A holder that is running needs only a few microseconds. */
    private static final long SERVING_NANOS = 200_000;

    /** After this time, the rank starts watching the holder so that it learns if the holder dies. */
    private static final long WATCH_NANOS = 50_000_000;

    private final Engine engine;
    private final Members members;

    private final int owner;
    private final long start = System.nanoTime();
    private final boolean serving;
    private volatile int holder = NOBODY;

    private int watched = NOBODY;
    private boolean warned;

    /** The waiting thread creates this. {@code owner} is the team rank that owns the part. */
    StripeWait(WindowContext context, int owner) {
        this.engine = context.engine();
        this.members = context.members();

        this.owner = owner;
        this.serving = engine.isHeldByCurrentThread();
    }

    @Override
    public void heldBy(int member) {
        int earlier = holder;
        holder = members.jobRank(member);
        engine.checkRunning();
        if (engine.roster().isDead(holder)) {
            throw engine.roster().lost(holder, NEED);
        } else if (!serving) {
            keepWaiting(earlier);
        }
    }

    private void keepWaiting(int earlierHolder) {
        if (earlierHolder == NOBODY) {
            engine.awakeWaits().add(this, start);
        }
        long waited = System.nanoTime() - start;
        // The update may be half done, so an interrupt must not end it over mere contention.
        if (waited >= Waiting.GRACE_NANOS && Thread.currentThread().isInterrupted()) {
            throw new WaitInterruptedException(
                    "rank " + engine.rank() + " was interrupted while it waited for " + describe());
        }
        if (waited >= WATCH_NANOS && watched != holder) {
            watched = holder;
            engine.run(() -> engine.roster().watch(watched));
        }
        warned = warned || engine.warnings().ifLong(this::describe, waited);
    }

    @Override
    public boolean givesUp() {
        return serving && System.nanoTime() - start >= SERVING_NANOS;
    }

    @Override
    public void close() {
        if (!serving) {
            engine.awakeWaits().remove();
        }
    }

    /** The wait is removed from the engine's list when it ends, so a listed wait is never over. */
    @Override
    public boolean isOver() {
        return false;
    }

    @Override
    public String describe() {
        return "rank " + holder + " to finish an atomic update of rank " + members.jobRank(owner)
                + "'s part of a window";
    }

    /** Waiting for another thread of this rank must not look like a deadlock cycle. */
    @Override
    public int awaitedRank() {
        return holder == engine.rank() ? NOBODY : holder;
    }
}
