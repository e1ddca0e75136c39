package dev.yonder.internal.protocol.tagged;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.StagedCompletion;
import dev.yonder.internal.memory.FaultPoints;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A receive into an array of the message's size. It claims the message, makes the array, and fills that. */
public final class ByteArrayReceive extends StagedCompletion<ByteArrayReceive> {
    private final Receive claim;
    private byte[] bytes = {};

    /** Follows a claim that has been posted. Under the engine lock. */
    ByteArrayReceive(Receive claim) {
        super(claim);
        this.claim = claim;
        after(claim, this::fill);
    }

    private void fill() {
        if (claim.array != null) {
            bytes = claim.array;
            succeed();
            return;
        }
        UnexpectedMessage arrival = Objects.requireNonNull(claim.claimed);
        try {
            FaultPoints.allocation();
            bytes = new byte[(int) arrival.bytes];
        } catch (OutOfMemoryError e) {
            claim.team.unclaim(claim);
            fail(new LimitExceededException(
                    "the heap has no room for a message of " + arrival.bytes + " bytes, which stays"));
            return;
        }
        claim.claimed = null;
        Receive receive = new Receive(claim.team, Receive.Mode.FILL)
                .expect(claim.source, claim.tag)
                .into(MemorySegment.ofArray(bytes), null);
        if (!claim.team.hand(arrival, receive)) {
            claim.team.putBack(arrival);
        }
        after(receive, this::succeed);
    }

    /** The sender's rank in the team. */
    public int rank() {
        return claim.result().rank();
    }

    public byte[] bytes() {
        return bytes;
    }

    @Override
    public ByteArrayReceive result() {
        return this;
    }
}
