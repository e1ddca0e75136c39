package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.buffer;
import static dev.yonder.internal.protocol.collective.Schedule.offset;

import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.memory.reduce.Reductions;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Maps the places of a {@link Schedule} to the memory of the call that is running. */
final class Buffers {
    /** A team keeps its own temporaries up to this size, and borrows larger ones from its rank. */
    private static final long MOST_OWN_BYTES = 16 << 10;

    private final Scratch scratch;
    private final Operand[] operands = new Operand[Schedule.BUFFERS];
    private final Operand source = operand(Schedule.SOURCE, operands);
    private final Operand destination = operand(Schedule.DESTINATION, operands);
    private final Operand temporaries = operand(Schedule.SCRATCH, operands);
    private final Operand slots = operand(Schedule.SLOTS, operands);
    private final Operand original = operand(Schedule.ORIGINAL, operands);
    private MemorySegment own = Call.UNUSED;
    private long temporaryBytes;
    private @Nullable Loan temporariesLoan;
    private @Nullable Loan sourceLoan;
    private @Nullable Loan destinationLoan;
    private boolean lent;

    Buffers(Scratch scratch) {
        this.scratch = scratch;
    }

    private static Operand operand(long place, Operand[] table) {
        table[buffer(place)] = new Operand();
        return table[buffer(place)];
    }

    void useSlots(MemorySegment memory) {
        slots.setOwn(memory);
    }

    void open(Call call) {
        lent = false;
        source.set(call.source);
        destination.set(call.destination);
        if (call.copiesSource) {
            sourceLoan = Loan.allocate(call.source.byteSize());
            source.setOwn(sourceLoan.memory());
            original.set(call.source);
        }
    }

    /** Makes room for a batch's temporaries. */
    void reserve(long bytes) {
        if (bytes > temporaryBytes) {
            enlarge(bytes);
        }
    }

    private void enlarge(long bytes) {
        returnTemporaries(true);
        if (bytes <= MOST_OWN_BYTES) {
            own = Loan.onHeap(Long.highestOneBit(2 * bytes - 1));
            useForTemporaries(own);
        } else {
            temporariesLoan = scratch.take(bytes);
            useForTemporaries(temporariesLoan.memory());
        }
    }

    private void useForTemporaries(MemorySegment memory) {
        temporaries.setOwn(memory);
        temporaryBytes = memory.byteSize();
    }

    /**
     * Makes a confined arena's buffers usable by any thread that drives progress. Their owner calls this before the
     * first transfer.
     */
    void lend() {
        if (lent) {
            return;
        }
        lent = true;
        if (Loan.isConfined(source.segment())) {
            sourceLoan = Loan.toRead(source.segment());
            source.set(sourceLoan.memory());
        }
        MemorySegment confined = destination.segment();
        if (Loan.isConfined(confined)) {
            destinationLoan = Loan.toWrite(confined);
            destination.set(destinationLoan.memory());
            if (!Call.overlap(destination.segment(), confined)) {
                // The temporary copy is later copied back whole, so it must start with the bytes that the call leaves
                // untouched.
                destination.segment().copyFrom(confined);
            }
        }
    }

    /** Copies a temporary destination back to the user's, once all steps are done. */
    void settle() {
        if (destinationLoan != null) {
            destinationLoan.settle(destinationLoan.bytes());
        }
    }

    /** Lets go of the call's memory. Temporaries are not used again after a failure, since a reducer may still be at work. */
    void close(boolean succeeded) {
        source.clear();
        destination.clear();
        returnTemporaries(succeeded);
        if (sourceLoan != null) {
            original.clear();
            sourceLoan.recall();
            sourceLoan = null;
        }
        if (destinationLoan != null) {
            destinationLoan.recall();
            destinationLoan = null;
        }
    }

    private void returnTemporaries(boolean reusable) {
        Loan loan = temporariesLoan;
        if (loan != null) {
            temporariesLoan = null;
            useForTemporaries(own);
            if (reusable) {
                scratch.giveBack(loan);
            } else {
                loan.recall();
            }
        }
    }

    Operand at(long place) {
        return operands[buffer(place)];
    }

    MemorySegment memory(long place) {
        return at(place).segment();
    }

    MemorySegment slice(long place, long bytes) {
        return memory(place).asSlice(offset(place), bytes);
    }

    void copy(long from, long into, long bytes) {
        at(from).copyTo(offset(from), at(into), offset(into), bytes);
    }

    void combine(Reduction.Predefined reduction, long left, long right, long into, long bytes) {
        Reductions.ofThread()
                .compute(
                        reduction.op(),
                        reduction.type(),
                        at(left),
                        offset(left),
                        at(right),
                        offset(right),
                        at(into),
                        offset(into),
                        bytes);
    }
}
