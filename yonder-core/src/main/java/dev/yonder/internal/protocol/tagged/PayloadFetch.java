package dev.yonder.internal.protocol.tagged;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Pull;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The transfer of a large message into a receive. A transfer that has begun cannot be repeated. So if the receive gives
 * up, the transfer goes on into a buffer of the library's, where the next receive finds it. Guarded by the engine lock.
 */
final class PayloadFetch {
    /** Unpacking frees the engine lock this often. */
    private static final long SLICE_BYTES = 1 << 20;

    final Loan place;
    final Pull pull;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final UnexpectedMessage first;
    private @Nullable Receive receive;

    /** Whether the place is the receive's own destination. */
    private boolean direct;

    /** Starts the fetch. If this throws, the message is as it was. */
    PayloadFetch(Engine engine, Rendezvous rendezvous, UnexpectedMessage arrival, @Nullable Receive taker) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.first = arrival;
        Loan destination = taker != null && taker.layout == null ? Loan.viewOf(taker.destination()) : null;
        this.direct = destination != null;
        this.place = (destination != null ? destination : rendezvous.roomToPack(arrival.bytes)).allowPinning();
        this.pull = rendezvous.pull(Objects.requireNonNull(arrival.offered), place);
        this.receive = taker;
        if (taker != null) {
            taker.fetch = this;
        }
        pull.whenOver(this::deliver);
    }

    /** Fetches a message that no receive has asked for into a buffer of the library's. */
    static void keep(Engine engine, Rendezvous rendezvous, UnexpectedMessage arrival) {
        try {
            arrival.fetch = new PayloadFetch(engine, rendezvous, arrival, null);
            arrival.offered = null;
            rendezvous.recallAtClose(arrival.fetch.place);
        } catch (OutOfMemoryError noRoom) {
            // The message stays with its sender, and a receive that comes too late for that throws.
        }
    }

    /**
     * Attaches another receive to a fetch that was given up. Its destination must be one that can be lent without a
     * copy.
     */
    void resume(Receive taker) {
        taker.into(Loan.viewOf(taker.destination()).memory(), taker.layout);
        taker.fetch = this;
        receive = taker;
        if (pull.isOver()) {
            deliver();
        }
    }

    private void deliver() {
        Receive taker = receive;
        if (taker != null && (direct || pull.failure() != null)) {
            end(taker);
        } else if (taker != null) {
            unpack(taker, 0);
        }
    }

    private void unpack(Receive taker, long position) {
        long bytes = Math.min(SLICE_BYTES, first.bytes - position);
        if (!taker.equals(receive)) {
            return;
        }
        if (taker.fill(position, place.memory(), position, bytes) && position + bytes < first.bytes) {
            engine.later(() -> unpack(taker, position + bytes));
        } else {
            end(taker);
        }
    }

    private void end(Receive taker) {
        receive = null;
        taker.fetch = null;
        place.recall();
        taker.end(pull.failure());
    }

    /** Whether {@link #leave} needs room for the payload. Only the receive's own thread changes it. */
    boolean isDirect() {
        return direct;
    }

    long bytes() {
        return first.bytes;
    }

    /**
     * Frees the destination of the receive, which has not ended and is not pinned.
     *
     * @return the message, to be matched again in its old place in the order
     */
    UnexpectedMessage leave(@Nullable Loan room) {
        UnexpectedMessage again = new UnexpectedMessage(first, this);
        if (room != null) {
            place.moveTo(room);
            direct = false;
        }
        rendezvous.recallAtClose(place);
        Objects.requireNonNull(receive).fetch = null;
        receive = null;
        return again;
    }

    /** Frees the destination at once, and loses the payload. */
    void abandon() {
        receive = null;
        place.recall();
    }

    /** Forgets a payload that nobody will receive. Its sender sees an ordinary receive. */
    void discard() {
        receive = null;
        pull.whenOver(place::recall);
    }
}
