package dev.yonder.internal.protocol.tagged;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A receive whose destination is not host memory, such as a GPU buffer. It is matched like any other, and then hands
 * its message to the caller, who must consume it or give it back. Callers hold no lock unless a method says otherwise.
 */
public final class Reservation {
    private final Engine engine;
    private final Receives receives;
    private final Receive claim;
    private final Consumer<UnexpectedMessage> back;

    Reservation(Engine engine, Receives receives, Receive claim, Consumer<UnexpectedMessage> back) {
        this.engine = engine;
        this.receives = receives;
        this.claim = claim;
        this.back = back;
    }

    /** The wait for a message. */
    public Completion<Envelope> matching() {
        return claim;
    }

    /** Posts the receive. Under the engine lock. */
    public void post() {
        claim.team.post(claim);
    }

    /** Posts the receive, and waits until it has a message. */
    public void await(long timeoutNanos) {
        if (!receives.postAndAwait(claim, timeoutNanos)) {
            throw engine.waiting().timedOut(claim, timeoutNanos);
        }
    }

    /** Whether all of the payload is in this process. */
    public boolean isHere() {
        return arrival().buffer != null;
    }

    /** The payload, if its sender still has all of it. */
    public @Nullable Descriptor offered() {
        return arrival().offered;
    }

    /**
     * Gives a payload that is not {@link #offered}, and waits for it if an earlier receive began to fetch it. If that fetch fails,
     * the message is consumed.
     */
    public MemorySegment payload() {
        UnexpectedMessage arrival = arrival();
        PayloadFetch fetch = arrival.fetch;
        if (fetch != null) {
            engine.waiting().await(fetch.pull);
            if (fetch.pull.failure() != null) {
                consume();
                fetch.pull.checkSucceeded();
            }
            return fetch.place.memory().asSlice(0, arrival.bytes);
        }
        Buffer buffer = Objects.requireNonNull(arrival.buffer);
        MemorySegment copy = Loan.onHeap(arrival.bytes);
        return engine.locked(() -> {
            engine.checkRunning();
            return copy.copyFrom(buffer.chunk().asSlice(buffer.offset(), arrival.bytes));
        });
    }

    /** Frees the message's buffer and credit. If the message is an offer, the caller must complete that itself. */
    public void consume() {
        end(arrival -> {
            if (arrival.fetch != null) {
                arrival.fetch.discard();
            }
            claim.team.free(arrival);
        });
    }

    /** Leaves the message for a later receive, unless it has been consumed. */
    public void giveBack() {
        end(back);
    }

    private void end(Consumer<UnexpectedMessage> fate) {
        engine.run(() -> {
            UnexpectedMessage arrival = claim.claimed;
            claim.claimed = null;
            if (arrival != null && engine.isRunning() && !engine.isFinishing()) {
                fate.accept(arrival);
            }
        });
    }

    private UnexpectedMessage arrival() {
        return Objects.requireNonNull(claim.claimed);
    }
}
