package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.buffer;
import static dev.yonder.internal.protocol.collective.Schedule.offset;

import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.memory.reduce.Reductions;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The memory behind the places of a {@link Schedule}, for the call that a team is running. */
final class Buffers {
    /** A team keeps its own temporaries up to this size, and borrows larger ones from its rank. */
    private static final long MOST_OWN_BYTES = 16 << 10;

    private static final int SOURCE = buffer(Schedule.SOURCE);
    private static final int DESTINATION = buffer(Schedule.DESTINATION);
    private static final int SCRATCH = buffer(Schedule.SCRATCH);
    private static final int SLOTS = buffer(Schedule.SLOTS);
    private static final int ORIGINAL = buffer(Schedule.ORIGINAL);

    private final Scratch scratch;
    private final MemorySegment[] memories = new MemorySegment[Schedule.BUFFERS];
    private MemorySegment own = Loan.onHeap(0);
    private @Nullable RawMemory slots;
    private @Nullable Loan temporaries;
    private @Nullable Loan sourceLoan;
    private @Nullable Loan destinationLoan;
    private boolean lent;

    Buffers(Scratch scratch) {
        this.scratch = scratch;
        Arrays.fill(memories, Call.UNUSED);
        memories[SCRATCH] = own;
    }

    void useSlots(RawMemory memory) {
        slots = memory;
        memories[SLOTS] = memory.segment();
    }

    void open(Call call) {
        lent = false;
        memories[SOURCE] = call.source;
        memories[DESTINATION] = call.destination;
        if (call.copiesSource) {
            sourceLoan = Loan.allocate(call.source.byteSize());
            memories[SOURCE] = sourceLoan.memory();
            memories[ORIGINAL] = call.source;
        }
    }

    /** Makes room for a batch's temporaries. */
    void reserve(long bytes) {
        if (bytes > memories[SCRATCH].byteSize()) {
            enlarge(bytes);
        }
    }

    private void enlarge(long bytes) {
        returnTemporaries(true);
        if (bytes <= MOST_OWN_BYTES) {
            own = Loan.onHeap(Long.highestOneBit(2 * bytes - 1));
            memories[SCRATCH] = own;
        } else {
            temporaries = scratch.take(bytes);
            memories[SCRATCH] = temporaries.memory();
        }
    }

    /** Makes a confined arena's buffers usable by whichever thread drives progress. By their owner, before any transfer. */
    void lend() {
        if (lent) {
            return;
        }
        lent = true;
        if (Loan.isConfined(memories[SOURCE])) {
            sourceLoan = Loan.toRead(memories[SOURCE]);
            memories[SOURCE] = sourceLoan.memory();
        }
        MemorySegment destination = memories[DESTINATION];
        if (Loan.isConfined(destination)) {
            destinationLoan = Loan.toWrite(destination);
            memories[DESTINATION] = destinationLoan.memory();
            if (!Call.overlap(memories[DESTINATION], destination)) {
                // A stand-in goes back whole, also the parts that the call leaves untouched.
                memories[DESTINATION].copyFrom(destination);
            }
        }
    }

    /** Brings a stand-in to the real destination, once the call has done all its steps. */
    void settle() {
        if (destinationLoan != null) {
            destinationLoan.settle(destinationLoan.bytes());
        }
    }

    /** Lets go of the call's memory. Temporaries are not used again after a failure, since a reducer may still be at work. */
    void close(boolean succeeded) {
        memories[SOURCE] = Call.UNUSED;
        memories[DESTINATION] = Call.UNUSED;
        returnTemporaries(succeeded);
        if (sourceLoan != null) {
            memories[ORIGINAL] = Call.UNUSED;
            sourceLoan.recall();
            sourceLoan = null;
        }
        if (destinationLoan != null) {
            destinationLoan.recall();
            destinationLoan = null;
        }
    }

    private void returnTemporaries(boolean reusable) {
        Loan loan = temporaries;
        if (loan != null) {
            temporaries = null;
            memories[SCRATCH] = own;
            if (reusable) {
                scratch.giveBack(loan);
            } else {
                loan.recall();
            }
        }
    }

    MemorySegment memory(long place) {
        return memories[buffer(place)];
    }

    MemorySegment slice(long place, long bytes) {
        return memory(place).asSlice(offset(place), bytes);
    }

    void copy(long from, long into, long bytes) {
        RawMemory shared = slots;
        if (shared != null && buffer(into) == SLOTS) {
            shared.copyFrom(offset(into), memory(from), offset(from), bytes);
        } else if (shared != null && buffer(from) == SLOTS) {
            shared.copyTo(offset(from), memory(into), offset(into), bytes);
        } else {
            copy(memory(from), offset(from), memory(into), offset(into), bytes);
        }
    }

    /** The JDK forces its copy inline. Behind a method of its own it is compiled once. */
    static void copy(MemorySegment from, long fromOffset, MemorySegment into, long intoOffset, long bytes) {
        MemorySegment.copy(from, fromOffset, into, intoOffset, bytes);
    }

    void combine(Reduction.Predefined reduction, long left, long right, long into, long bytes) {
        Reductions.compute(
                reduction.op(), reduction.type(), memory(left), offset(left), memory(right), offset(right), memory(into), offset(into), bytes);
    }
}
