package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.buffer;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.memory.PieceCopier;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.memory.Spans;
import dev.yonder.internal.memory.SpareBuffers;
import dev.yonder.internal.memory.reduce.Reductions;
import dev.yonder.internal.memory.reduce.ShortRanges;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Maps the places of a {@link Schedule} to the memory of the call that is running. */
final class Buffers {
    /** A team keeps its own temporaries up to this size, and borrows larger ones from its rank. */
    private static final long MOST_OWN_BYTES = 16 << 10;

    /** The least that a team borrows, so that one buffer serves calls whose sizes keep changing. */
    private static final long LEAST_BORROWED_BYTES = 256 << 10;

    /** In a buffer that consists of arrays, an offset's bits from this one on say which. No array is that long. */
    static final int PART_SHIFT = 35;

    private final SpareBuffers scratch;
    private final PieceCopier copier = new PieceCopier(true);
    private RawMemory slotMemory = RawMemory.NONE;
    private final Operand[] operands = new Operand[Schedule.BUFFERS];

    /** Where each buffer starts in its operand. Only the rounds' do not start at 0. */
    private final long[] starts = new long[Schedule.BUFFERS];

    private final Operand temporaries = operand(Schedule.SCRATCH, operands);
    private final Operand slots = operand(Schedule.ROUND, operands);
    private final Operand original = operand(Schedule.ORIGINAL, operands);
    /** The running call's own operands, which a loan may point at other memory. */
    private Operand source = operand(Schedule.SOURCE, operands);

    private Operand destination = operand(Schedule.DESTINATION, operands);
    private MemorySegment own = Call.UNUSED;
    private @Nullable Reductions reductions;
    private long reducingThread;
    private long temporaryBytes;
    private @Nullable Loan temporariesLoan;
    private @Nullable Loan sourceLoan;
    private @Nullable Loan destinationLoan;
    private Operand @Nullable [] sourceParts;
    private Operand @Nullable [] destinationParts;
    private boolean open;
    private boolean lent;

    Buffers(SpareBuffers scratch) {
        this.scratch = scratch;
        operands[buffer(Schedule.OTHER_ROUND)] = slots;
    }

    private static Operand operand(long place, Operand[] table) {
        table[buffer(place)] = new Operand();
        return table[buffer(place)];
    }

    void useSlots(RawMemory memory) {
        slotMemory = memory;
        slots.setOwn(memory.segment());
    }

    /** Puts a round's place at an offset in the slots. */
    void placeRound(long round, long offset) {
        starts[buffer(round)] = offset;
    }

    /** Frees what copies into the slots have needed. */
    void leaveSlots() {
        copier.close();
    }

    @SuppressWarnings("ReferenceEquality") // Blocking calls reuse one object, which spares them the stores.
    void open(Call call) {
        open = true;
        lent = false;
        if (source != call.source) {
            source = call.source;
            destination = call.destination;
            operands[buffer(Schedule.SOURCE)] = source;
            operands[buffer(Schedule.DESTINATION)] = destination;
        }
    }

    /** Gives the call a new source, which its first step fills from {@link Schedule#ORIGINAL}. */
    void replaceSource() {
        sourceLoan =
                source.bytes() < LEAST_BORROWED_BYTES ? Loan.allocate(source.bytes()) : scratch.lend(source.bytes());
        original.set(source.segment());
        source.setOwn(sourceLoan.memory());
    }

    /** Makes the source, and perhaps the destination too, one array for each block until the call ends. */
    void useParts(Operand @Nullable [] ofSource, Operand @Nullable [] ofDestination) {
        sourceParts = ofSource;
        destinationParts = ofDestination;
    }

    /**
     * Makes room for a batch's temporaries. A user's reducer always gets native ones: a loop that has seen two classes of segment
     * runs several times slower.
     */
    void reserve(long bytes, boolean forReducer) {
        if (forReducer ? bytes > 0 && (temporariesLoan == null || bytes > temporaryBytes) : bytes > temporaryBytes) {
            enlarge(bytes, forReducer);
        }
    }

    private void enlarge(long bytes, boolean forReducer) {
        returnTemporaries(true);
        if (bytes <= MOST_OWN_BYTES && !forReducer) {
            own = Loan.onHeap(Long.highestOneBit(2 * bytes - 1));
            useForTemporaries(own);
        } else {
            temporariesLoan = scratch.take(Math.max(bytes, LEAST_BORROWED_BYTES));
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
        if (isConfined(source)) {
            sourceLoan = Loan.toRead(source.segment());
            source.set(sourceLoan.memory());
        }
        if (isConfined(destination)) {
            MemorySegment confined = destination.segment();
            destinationLoan = Loan.toWrite(confined);
            destination.set(destinationLoan.memory());
            if (destination.segment().asOverlappingSlice(confined).isEmpty()) {
                // The temporary copy is later copied back whole, so it must start with the bytes that the call leaves
                // untouched.
                destination.segment().copyFrom(confined);
            }
        }
    }

    private static boolean isConfined(Operand buffer) {
        return !Spans.isArray(buffer.base()) && Loan.isConfined(buffer.segment());
    }

    /** Copies a temporary destination back to the user's, once all steps are done. */
    void settle() {
        if (destinationLoan != null) {
            destinationLoan.settle(destinationLoan.bytes());
        }
    }

    /** Lets go of the call's memory. Temporaries are not used again after a failure, since a reducer may still be at work. */
    void close(boolean succeeded) {
        // The operands of a call that has ended may serve another thread's call by now.
        if (open) {
            open = false;
            source.clear();
            destination.clear();
        }
        sourceParts = null;
        destinationParts = null;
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

    /** Keeps the temporaries allocated, also past a failure of the call, until the caller unpins the loan. */
    @Nullable
    Loan pinTemporaries() {
        if (temporariesLoan != null) {
            temporariesLoan.pin();
        }
        return temporariesLoan;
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
        return sourceParts == null ? operands[buffer(place)] : partAt(place);
    }

    private Operand partAt(long place) {
        Operand[] parts =
                place < Schedule.DESTINATION ? sourceParts : place < Schedule.SCRATCH ? destinationParts : null;
        return parts == null ? operands[buffer(place)] : parts[(int) (Schedule.offset(place) >>> PART_SHIFT)];
    }

    /** The offset of a place in its {@linkplain #at operand}. */
    long offset(long place) {
        return starts[buffer(place)] + (sourceParts == null ? Schedule.offset(place) : place & (1L << PART_SHIFT) - 1);
    }

    MemorySegment slice(long place, long bytes) {
        return at(place).segment().asSlice(offset(place), bytes);
    }

    void copy(long from, long into, long bytes) {
        if (bytes >= PieceCopier.SHORTEST_BYTES && into >= Schedule.ROUND) {
            Operand data = at(from);
            if (data.hasArrayRange(offset(from), bytes)) {
                copier.copy(slotMemory, offset(into), data.base(), data.address() + offset(from), bytes);
            } else {
                copier.copy(slotMemory, offset(into), data.segment(), offset(from), bytes);
            }
        } else {
            at(from).copyTo(offset(from), at(into), offset(into), bytes);
        }
    }

    void combine(Reduction.Predefined reduction, long left, long right, long into, long bytes) {
        Op op = reduction.op();
        DataType type = reduction.type();
        if (!ShortRanges.tryReduce(
                op, type, at(left), offset(left), at(right), offset(right), at(into), offset(into), bytes)) {
            combineLong(op, type, left, right, into, bytes);
        }
    }

    private void combineLong(Op op, DataType type, long left, long right, long into, long bytes) {
        reductions().compute(op, type, at(left), offset(left), at(right), offset(right), at(into), offset(into), bytes);
    }

    /** The calling thread's loops. Looking them up takes as long as a small reduction. */
    private Reductions reductions() {
        long thread = Thread.currentThread().threadId();
        if (reductions == null || thread != reducingThread) {
            reductions = Reductions.ofThread();
            reducingThread = thread;
        }
        return reductions;
    }
}
