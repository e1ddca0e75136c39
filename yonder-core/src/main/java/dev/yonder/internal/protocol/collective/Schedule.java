package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.Loan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One rank's steps in one call, which an algorithm writes and an {@link Execution} follows. Sends and receives only start;
 * every other step first waits for all that has started. Transfers between two ranks are matched in order.
 */
final class Schedule {
    private static final int SENDS = 1;
    private static final int RECEIVES = 2;

    private final Scratch scratch;
    private final List<Step> steps = new ArrayList<>();
    private final List<Loan> borrowed = new ArrayList<>();
    private final Map<Integer, Integer> directions = new LinkedHashMap<>();

    Schedule(Scratch scratch) {
        this.scratch = scratch;
    }

    sealed interface Step {}

    record Send(int rank, MemorySegment data) implements Step {}

    record Receive(int rank, MemorySegment into) implements Step {}

    record Await() implements Step {}

    record Copy(MemorySegment from, MemorySegment into) implements Step {}

    /** Sets one of the operands to the result. The user's code always sets the right one. */
    record Combine(Reduction reduction, MemorySegment left, MemorySegment right, MemorySegment into) implements Step {}

    void send(int rank, MemorySegment data) {
        directions.merge(rank, SENDS, (old, added) -> old | added);
        steps.add(new Send(rank, data));
    }

    void receive(int rank, MemorySegment into) {
        directions.merge(rank, RECEIVES, (old, added) -> old | added);
        steps.add(new Receive(rank, into));
    }

    void await() {
        steps.add(new Await());
    }

    /** Copies between equal sizes, which are the same memory or do not overlap. */
    void copy(MemorySegment from, MemorySegment into) {
        if (from.byteSize() > 0 && !isSame(from, into)) {
            steps.add(new Copy(from, into));
        }
    }

    /** Combines what was received, which may be spoiled, into this rank's own operand. */
    void combine(Reduction reduction, MemorySegment own, MemorySegment received, boolean ownIsLeft) {
        if (own.byteSize() == 0) {
            await();
        } else if (!ownIsLeft) {
            steps.add(new Combine(reduction, received, own, own));
        } else if (reduction instanceof Reduction.Predefined) {
            steps.add(new Combine(reduction, own, received, own));
        } else {
            steps.add(new Combine(reduction, own, received, received));
            copy(received, own);
        }
    }

    /** Memory of any content that lasts as long as the call. */
    MemorySegment temporary(long bytes) {
        Loan loan = scratch.take(bytes);
        borrowed.add(loan);
        return loan.memory().asSlice(0, bytes);
    }

    MemorySegment temporaryCopy(MemorySegment source) {
        MemorySegment copy = temporary(source.byteSize());
        copy(source, copy);
        return copy;
    }

    /** The source, or a copy if writing the destination could spoil it. It may be exactly its own place in there. */
    MemorySegment apart(MemorySegment source, MemorySegment destination, MemorySegment ownPlace) {
        return overlap(source, destination) && !isSame(source, ownPlace) ? temporaryCopy(source) : source;
    }

    static boolean overlap(MemorySegment one, MemorySegment other) {
        return one.asOverlappingSlice(other).isPresent();
    }

    static boolean isSame(MemorySegment one, MemorySegment other) {
        return one.address() == other.address() && one.byteSize() == other.byteSize() && overlap(one, other);
    }

    /**
     * Gives the steps. Where data flows one way only, the receiver greets the sender as it enters, and the sender ends only
     * once greeted. So no rank runs more than a call ahead of those it sends to, and none sends to a rank in another call
     * unawares.
     */
    List<Step> finish() {
        List<Step> all = new ArrayList<>(steps.size() + directions.size() + 1);
        directions.forEach((rank, direction) -> {
            if (direction == RECEIVES) {
                all.add(new Send(rank, MemorySegment.NULL));
            }
        });
        all.addAll(steps);
        directions.forEach((rank, direction) -> {
            if (direction == SENDS) {
                all.add(new Receive(rank, MemorySegment.NULL));
            }
        });
        all.add(new Await());
        return all;
    }

    /** Frees the temporaries. After a failure they are not used again, since a user's reducer may still be at work. */
    void release(boolean succeeded) {
        borrowed.forEach(succeeded ? scratch::giveBack : Loan::recall);
        borrowed.clear();
    }
}
