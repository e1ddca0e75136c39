package dev.yonder.internal.protocol.window;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.channel.Warnings.Timer;
import dev.yonder.internal.memory.atomic.Stripes;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.platform.ProcessState;
import dev.yonder.internal.protocol.window.part.Site;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for a stripe of a mapped part, which is long if the holder is paused or dead, or if others keep
 * overtaking the thread. It never takes the engine lock, whose holder may be waiting for the same stripe.
 */
final class StripeWait implements Stripes.Watch, Wait {
    private static final String NEED = "it was updating a window atomically";

    private final Engine engine;
    private final Members members;
    private final IntToLongFunction processes;
    private final int owner;
    private final long start = System.nanoTime();
    private final boolean serving;
    private volatile int holder = NOBODY;
    private @Nullable Timer standstill;
    private boolean warned;

    /** Begins on the waiting thread. The owner is the part's rank in the team. */
    StripeWait(Site site, IntToLongFunction processes, int owner) {
        this.engine = site.engine();
        this.members = site.members();
        this.processes = processes;
        this.owner = owner;
        this.serving = engine.isHeldByCurrentThread();
    }

    @Override
    public void heldBy(int member) {
        boolean first = holder == NOBODY;
        holder = members.jobRank(member);
        if (first && serving) {
            standstill = engine.standstill().begin(this::describe, this::awaitedRank);
        } else if (first) {
            engine.sleepers().addApart(this, start);
        }
        engine.checkRunning();
        if (engine.roster().isDead(holder)) {
            throw engine.roster().lost(holder, NEED);
        } else if (serving) {
            // With the engine standing still no news of a death comes in.
            if (ProcessState.isGone(processes.applyAsLong(member))) {
                throw new PeerFailedException(holder, "rank " + holder + " died while " + NEED);
            }
        } else if (Thread.currentThread().isInterrupted()) {
            throw new WaitInterruptedException(
                    "rank " + engine.rank() + " was interrupted while it waited for " + describe());
        } else {
            warned = warned || engine.warnings().ifLong(this::describe, System.nanoTime() - start);
        }
    }

    @Override
    public void close() {
        if (standstill != null) {
            standstill.close();
        } else {
            engine.sleepers().removeApart();
        }
    }

    /** It is listed only for as long as it lasts. */
    @Override
    public boolean isOver() {
        return false;
    }

    @Override
    public String describe() {
        return "rank " + holder + " to finish an atomic update of rank " + members.jobRank(owner)
                + "'s part of a window";
    }

    /** A wait for another thread of this rank is no cycle. */
    @Override
    public int awaitedRank() {
        return holder == engine.rank() ? NOBODY : holder;
    }
}
