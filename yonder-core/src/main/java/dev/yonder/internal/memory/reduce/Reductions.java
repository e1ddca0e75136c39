package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.platform.VectorLoops;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Plain, not atomic, reductions of ranges. Loops over the arrays of a {@link StagingArrays} serve every operator, type and
 * machine. {@link VectorLoops} need no copies, and take over where they can. The results have the same bits
 * either way.
 */
public final class Reductions {
    /** Between operands, whose copies need no checks, staging a shorter range costs no more than a call of machine code. */
    private static final long MIN_LONG_BYTES = 256;

    /** Linking the vector loops takes about as long as a cold JVM needs to reduce this much and compile its own loops. */
    static final long HOT_BYTES = 128 << 10;

    private static final int TYPES = DataType.values().length;

    /**
     * The thread-local reference is weak, or a long-lived host's threads would keep this class's loader from being
     * collected.
     */
    private static final ThreadLocal<@Nullable WeakReference<Reductions>> OF_THREAD = new ThreadLocal<>();

    /** Keeps each instance alive for as long as its thread lives. */
    private static final Map<Thread, Reductions> KEPT = Collections.synchronizedMap(new WeakHashMap<>());

    /** By type, made on first use. The types of one lane share a stage. */
    private final @Nullable StagingArrays[] stages = new StagingArrays[TYPES];

    private final Operand lefts = new Operand();
    private final Operand rights = new Operand();
    private final Operand results = new Operand();

    /** The bytes that this thread has offered to the vector loops before it had them. */
    private long coldBytes;

    private @Nullable VectorLoops vectors;

    private Reductions() {}

    /** The calling thread's own. */
    public static Reductions ofThread() {
        WeakReference<Reductions> known = OF_THREAD.get();
        Reductions own = known == null ? null : known.get();
        return own != null ? own : forNewThread();
    }

    private static Reductions forNewThread() {
        Reductions own = new Reductions();
        KEPT.put(Thread.currentThread(), own);
        OF_THREAD.set(new WeakReference<>(own));
        return own;
    }

    /**
     * Sets {@code into[i] = left[i] op right[i]}, on segments of any kind and alignment. The range of {@code into} is
     * either exactly that of an operand or shares no byte with it. Bad arguments throw before anything is written.
     */
    public static void reduce(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        type.require(op);
        type.elementsIn(bytes);
        Objects.checkFromIndexSize(leftOffset, bytes, left.byteSize());
        Objects.checkFromIndexSize(rightOffset, bytes, right.byteSize());
        Objects.checkFromIndexSize(intoOffset, bytes, into.byteSize());
        if (op == Op.REPLACE) {
            MemorySegment.copy(right, rightOffset, into, intoOffset, bytes);
        } else if (op == Op.NO_OP) {
            MemorySegment.copy(left, leftOffset, into, intoOffset, bytes);
        } else {
            ofThread().compute(op, type, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
        }
    }

    /** As {@link #reduce}, for a caller that has checked the arguments, with an operator that computes something. */
    public void compute(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        long done = reduceByVectors(op, type, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
        if (done == bytes) {
            return;
        }
        try {
            stage(type)
                    .reduce(
                            op,
                            type,
                            lefts.set(left),
                            leftOffset + done,
                            rights.set(right),
                            rightOffset + done,
                            results.set(into),
                            intoOffset + done,
                            bytes - done);
        } finally {
            lefts.clear();
            rights.clear();
            results.clear();
        }
    }

    /** The same for a collective, which works on its buffers many times. */
    public void compute(
            Op op,
            DataType type,
            Operand left,
            long leftOffset,
            Operand right,
            long rightOffset,
            Operand into,
            long intoOffset,
            long bytes) {
        long done = bytes >= MIN_LONG_BYTES
                ? reduceByVectors(
                        op,
                        type,
                        left.segment(),
                        leftOffset,
                        right.segment(),
                        rightOffset,
                        into.segment(),
                        intoOffset,
                        bytes)
                : 0;
        if (done < bytes) {
            stage(type)
                    .reduce(
                            op,
                            type,
                            left,
                            leftOffset + done,
                            right,
                            rightOffset + done,
                            into,
                            intoOffset + done,
                            bytes - done);
        }
    }

    /** Reduces as many leading bytes as the vector loops take, and gives their number. */
    private long reduceByVectors(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        VectorLoops loops = vectors != null ? vectors : vectorsIfHot(bytes);
        return loops == null || Segments.isOfFile(left) || Segments.isOfFile(right) || Segments.isOfFile(into)
                ? 0
                : loops.reduce(op, type, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
    }

    private @Nullable VectorLoops vectorsIfHot(long bytes) {
        coldBytes += bytes;
        vectors = coldBytes > HOT_BYTES ? VectorLoops.open() : null;
        return vectors;
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal only indexes a table in memory.
    private StagingArrays stage(DataType type) {
        StagingArrays stage = stages[type.ordinal()];
        if (stage == null) {
            DataType lane = StagingArrays.laneOf(type);
            stage = lane == type ? new StagingArrays(lane) : stage(lane);
            stages[type.ordinal()] = stage;
        }
        return stage;
    }
}
