package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.protocol.collective.Step.Action;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * One rank's steps in a team's calls. An algorithm appends them and the {@link Interpreter} executes them. Large data
 * takes many <em>batches</em>, so neither the steps nor the temporaries grow with the data. Sends and receives are
 * non-blocking, and complete at the next {@link #await} or at the batch's end. Transfers between two ranks match in
 * order.
 *
 * <p>Steps name memory by a <em>place</em>: one of the buffers below, plus an offset.
 */
final class Schedule {
    private static final int BUFFER_SHIFT = 56;

    static final long SOURCE = 0;
    static final long DESTINATION = 1L << BUFFER_SHIFT;
    static final long SCRATCH = 2L << BUFFER_SHIFT;
    /** The caller's source, in a call whose {@link #SOURCE} is a copy of it. */
    static final long ORIGINAL = 3L << BUFFER_SHIFT;

    /**
     * Local rank 0's data in a round on the slots. Rounds take these two names in turn, so a step can use the open round and
     * the one before. Where they lie is known only when the round opens, which lets a plan serve in any round.
     */
    static final long ROUND = 4L << BUFFER_SHIFT;

    static final long OTHER_ROUND = 5L << BUFFER_SHIFT;

    static final int BUFFERS = 6;

    /** The most data that a batch keeps in one temporary. */
    static final long SEGMENT_BYTES = 2L << 20;

    private static final int TEMPORARY_ALIGNMENT = 16;

    private static final int MOST_KEPT_STEPS = 4096;
    private static final Step[] NO_STEPS = {};

    private final long eagerBytes;
    private Step[] steps = NO_STEPS;
    private Plan plan = new Plan();
    private int batchStart;
    private long round = ROUND;
    private long scratchInUse;
    private boolean transfersOpen;
    private boolean usesReducer;

    Schedule(long eagerBytes) {
        this.eagerBytes = eagerBytes;
    }

    static int buffer(long place) {
        return (int) (place >>> BUFFER_SHIFT);
    }

    static long offset(long place) {
        return place & (1L << BUFFER_SHIFT) - 1;
    }

    /** Starts to plan in the given object, from its first step on. */
    void begin(Plan room, boolean withReducer) {
        plan = room;
        plan.end = plan.first;
        plan.scratchBytes = 0;
        batchStart = plan.first;
        scratchInUse = 0;
        transfersOpen = false;
        usesReducer = withReducer;
    }

    /** Ends a batch. The temporaries of the next one reuse its memory. */
    void endBatch() {
        await();
        batchStart = plan.end;
        scratchInUse = 0;
    }

    Step step(int index) {
        return steps[index];
    }

    /** Frees all steps if a call had unusually many, and tells whether it did. */
    boolean trim() {
        if (steps.length <= MOST_KEPT_STEPS) {
            return false;
        }
        steps = NO_STEPS;
        return true;
    }

    private void grow() {
        int had = steps.length;
        Step[] more = Arrays.copyOf(steps, Math.max(16, 2 * had));
        for (int i = had; i < more.length; i++) {
            more[i] = new Step();
        }
        steps = more;
    }

    /** Appends a step. Its other fields still hold the values of an earlier use. */
    private Step add(Action action, long from, long into, long bytes) {
        if (plan.end == steps.length) {
            grow();
        }
        Step step = steps[plan.end++];
        step.action = action;
        step.from = from;
        step.into = into;
        step.bytes = bytes;
        return step;
    }

    /** Sends to a member that cannot run ahead of this rank, since it needs this rank's data in turn. */
    void send(int rank, long from, long bytes) {
        send(rank, from, bytes, false);
    }

    private void send(int rank, long from, long bytes, boolean oneWay) {
        Step step = add(Action.SEND, from, SCRATCH, bytes);
        step.peer = rank;
        step.oneWay = oneWay;
        transfersOpen = true;
    }

    void receive(int rank, long into, long bytes) {
        add(Action.RECEIVE, SCRATCH, into, bytes).peer = rank;
        transfersOpen = true;
    }

    /**
     * Sends to a rank that sends no data back. The send completes only after the receiver has sent an empty ready
     * message, or has fetched a large payload. So a sender cannot run ahead of its receiver, and always finds out if
     * the receiver is in a different call.
     */
    void sendOneWay(int rank, long from, long bytes) {
        send(rank, from, bytes, true);
        if (bytes <= eagerBytes) {
            receive(rank, SCRATCH, 0);
        }
    }

    void receiveOneWay(int rank, long into, long bytes) {
        if (bytes <= eagerBytes) {
            send(rank, SCRATCH, 0);
        }
        receive(rank, into, bytes);
    }

    /** Waits for all sends and receives so far. */
    void await() {
        if (transfersOpen) {
            add(Action.AWAIT_TRANSFERS, SCRATCH, SCRATCH, 0);
            transfersOpen = false;
        }
    }

    void copy(long from, long into, long bytes) {
        if (bytes == 0 || from == into) {
            return;
        }
        Step last = plan.end == batchStart ? null : steps[plan.end - 1];
        if (last != null
                && last.action == Action.COPY
                && last.from + last.bytes == from
                && last.into + last.bytes == into
                && buffer(from) != buffer(into)) {
            // Adjacent copies are merged, so the number of steps does not grow with the number of ranks.
            last.bytes += bytes;
        } else {
            add(Action.COPY, from, into, bytes);
        }
    }

    /** Copies {@code count} blocks of {@code bytes} each. A stride may be negative. */
    void copy(long from, long fromStride, long into, long intoStride, long bytes, long count) {
        if (fromStride == bytes && intoStride == bytes) {
            copy(from, into, bytes * count);
        } else if (bytes > 0 && count > 0) {
            Step step = add(Action.COPY_STRIDED, from, into, bytes);
            step.fromStride = fromStride;
            step.intoStride = intoStride;
            step.count = count;
        }
    }

    /** Applies the call's reduction. The result may take the place of an operand. A user's reducer sees only copies. */
    void combine(long left, long right, long into, long bytes) {
        if (bytes == 0) {
            return;
        }
        if (!usesReducer) {
            add(Action.COMBINE, left, into, bytes).right = right;
            return;
        }
        long lefts = temporary(bytes);
        long rights = temporary(bytes);
        copy(left, lefts, bytes);
        copy(right, rights, bytes);
        add(Action.APPLY, lefts, rights, bytes);
        copy(rights, into, bytes);
        release(lefts);
    }

    /** Begins a round in which no local rank writes more than so many bytes, and returns the place of local rank 0's data. */
    long openRound(long bytes) {
        round = round == ROUND ? OTHER_ROUND : ROUND;
        add(Action.OPEN_ROUND, SCRATCH, round, bytes);
        return round;
    }

    /** Raises this rank's flag in the slots, for the round that is open. */
    void post() {
        add(Action.POST, SCRATCH, SCRATCH, 0);
    }

    /** Counts what a member of this host reads of this rank's slot. */
    void count(int localRank, long bytes) {
        add(Action.COUNT, SCRATCH, SCRATCH, bytes).peer = localRank;
    }

    /** Writes the size of a block to a place in this rank's slot. */
    void stateSize(long place, long bytes) {
        add(Action.STATE_SIZE, SCRATCH, place, bytes);
    }

    /** Fails the call unless a member has stated this size at a place in its slot. */
    void checkSize(int rank, long place, long bytes) {
        add(Action.CHECK_SIZE, place, SCRATCH, bytes).peer = rank;
    }

    /** Waits for the flag of a member of this host, and checks that it is in the same call. */
    void awaitPost(int localRank) {
        add(Action.AWAIT_POST, SCRATCH, SCRATCH, 0).peer = localRank;
    }

    /** Runs the library's own code on a temporary. */
    void run(Consumer<MemorySegment> task, long place, long bytes) {
        add(Action.RUN, SCRATCH, place, bytes).task = task;
    }

    /** Reserves uninitialised scratch memory, which lasts until the batch's end or its {@link #release}. */
    long temporary(long bytes) {
        long place = SCRATCH + scratchInUse;
        scratchInUse += (bytes + TEMPORARY_ALIGNMENT - 1) & -TEMPORARY_ALIGNMENT;
        plan.scratchBytes = Math.max(plan.scratchBytes, scratchInUse);
        return place;
    }

    /** Frees a temporary, and all that were reserved after it, for later steps. No transfer may still use them. */
    void release(long temporary) {
        scratchInUse = offset(temporary);
    }
}
