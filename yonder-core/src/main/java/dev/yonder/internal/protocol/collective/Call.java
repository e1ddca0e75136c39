package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Reduction;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.memory.Operand;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one collective call, with checked arguments. A blocking call's object is reused by the next call.
 * Its fields are set before it enters the team's {@link CallSequence}, and its completion is guarded by the engine
 * lock.
 */
public final class Call extends Completion.Plain {
    /** Stands for a buffer that this rank does not use. */
    static final MemorySegment UNUSED = MemorySegment.NULL;

    /** An offset between source and destination that never matches, for calls that cannot work in place. */
    static final long NEVER_IN_PLACE = Long.MIN_VALUE;

    /** How the data flows. Many kinds of call share one pattern. */
    enum Pattern {
        ALL_REDUCE,
        REDUCE,
        SCAN,
        EXCLUSIVE_SCAN,
        REDUCE_SCATTER,
        BROADCAST,
        BROADCAST_ON_HOST,
        GATHER,
        SCATTER,
        ALL_GATHER,
        ALL_TO_ALL
    }

    /** The blocks of the source and of the destination, in the patterns that have them. */
    final Partition out = new Partition();

    final Partition in = new Partition();

    /** The operand and result of a call on single numbers. */
    final long[] words = new long[2];

    final MemorySegment wordMemory = MemorySegment.ofArray(words);

    Collective kind = Collective.BARRIER;
    Pattern pattern = Pattern.ALL_REDUCE;
    long signature;

    /** What must agree on all ranks besides the signature: a size in bytes, a negative digest of many sizes, or 0. */
    long extent;

    /** The caller's buffers. One that this rank does not use is empty. */
    final Operand source = new Operand();

    final Operand destination = new Operand();

    /** The size of the data, or of this rank's own block. */
    long bytes;

    int root;

    @Nullable
    Reduction reduction;

    /** What gives the call a second stage, until that begins. */
    @Nullable
    UnevenArrays<?> arrays;

    /** Whether the blocks may differ in size, so that the signature and one size do not describe the call. */
    boolean hasBlocks;

    /** Whether the two buffers are the same memory, or the smaller is this rank's block of the larger. */
    boolean inPlace;

    /** Whether the buffers overlap in another way, so that the call must work on a copy of the source. */
    boolean copiesSource;

    /** The call's number in its team's order. */
    long number;

    /** The number of the engine's periodic checks that have passed since the call began. */
    int age;

    /** Whether an async call's source has yet to be filled, so that no step of it may be done. */
    boolean held;

    private final Execution execution;

    Call(Execution execution) {
        this.execution = execution;
    }

    Call begin(Collective callKind, Pattern callPattern, long callSignature, long callExtent) {
        reset();
        kind = callKind;
        pattern = callPattern;
        hasBlocks = callKind.takesBlocks();
        signature = callSignature;
        extent = callExtent;
        return this;
    }

    /** The call is in place if its buffers overlap and the source starts {@code distanceInPlace} bytes after the destination. */
    Call sized(long ownBytes, long distanceInPlace) {
        bytes = ownBytes;
        boolean overlap = source.overlaps(destination);
        inPlace = overlap && source.address() - destination.address() == distanceInPlace;
        copiesSource = overlap && !inPlace;
        return this;
    }

    Reduction reduction() {
        return Objects.requireNonNull(reduction);
    }

    /** Whether the operands may be combined in any order. */
    boolean commutes() {
        return !(reduction instanceof Reduction.Custom);
    }

    /** The size at whose multiples the data may be cut. It is a cache line wherever that cuts no element. */
    long unit() {
        return reduction instanceof Reduction.Custom custom ? custom.elementBytes() : Slots.LINE_BYTES;
    }

    /** Fails the call. Under the engine lock. */
    void abort(RuntimeException cause) {
        if (!isOver()) {
            execution.abandon(this, cause);
            fail(cause);
        }
    }

    /**
     * Reports each job rank that the call is waiting for. {@code withOffers} includes the receivers of its rendezvous
     * sends. Under the engine lock.
     */
    void forEachAwaited(boolean withOffers, IntConsumer action) {
        if (!isOver()) {
            execution.forEachAwaited(this, withOffers, action);
        }
    }

    public Collective kind() {
        return kind;
    }

    /**
     * Makes an async call keep its place in the order but do nothing until {@link #release}. Call this before starting
     * it.
     */
    public Call hold() {
        held = true;
        return this;
    }

    /** Lets a held call go on, or gives it up if there is a failure. Under the engine lock. */
    public void release(@Nullable Throwable failure) {
        execution.release(this, failure);
    }

    String name() {
        return Collective.describe(signature, extent);
    }

    @Override
    public int awaitedRank() {
        int[] lowest = {Integer.MAX_VALUE};
        forEachAwaited(true, rank -> lowest[0] = Math.min(lowest[0], rank));
        return lowest[0] == Integer.MAX_VALUE ? NOBODY : lowest[0];
    }

    @Override
    public String describe() {
        int rank = awaitedRank();
        return (rank == NOBODY ? "the other ranks" : "rank " + rank) + " in " + name() + execution.members.whichTeam();
    }
}
