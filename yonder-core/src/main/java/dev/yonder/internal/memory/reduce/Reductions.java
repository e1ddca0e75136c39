package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Operand;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Plain, not atomic, reductions of ranges. They run as loops over the arrays of a {@link StagingArrays}, which are fast within
 * milliseconds of a JVM's start. The Vector API needs no copies, but loading and compiling it takes tenths of a second, so it
 * takes over only what has proved hot. The results have the same bits either way.
 */
public final class Reductions {
    /** Shorter ranges gain nothing from the Vector API. */
    private static final long MIN_LONG_BYTES = 256;

    /** An operator and type are hot on a thread that has reduced so much of them in long ranges. */
    private static final long HOT_BYTES = 256L << 20;

    /**
     * A collective mostly waits for other cores' data, so it takes far longer to win back the Vector API's start-up
     * cost.
     */
    static final long HOT_COLLECTIVE_BYTES = 64L << 30;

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

    /** The last vector loop that was looked up, since that takes as long as reducing a kilobyte. */
    private @Nullable Choice last;

    private record Choice(
            Op op,
            DataType lane,
            Class<?> left,
            Class<?> right,
            Class<?> into,
            @Nullable Loop loop) {}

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

    /** Whether hot loops use the Vector API, which takes {@code --add-modules jdk.incubator.vector}. */
    public static boolean usesVectors() {
        return Vectors.LOOPS != null;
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
        StagingArrays stage = stage(type);
        long done =
                byVectors(stage, HOT_BYTES, op, type, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
        if (done == bytes) {
            return;
        }
        try {
            stage.reduce(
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
        StagingArrays stage = stage(type);
        long done = byVectors(
                stage,
                HOT_COLLECTIVE_BYTES,
                op,
                type,
                left.segment(),
                leftOffset,
                right.segment(),
                rightOffset,
                into.segment(),
                intoOffset,
                bytes);
        stage.reduce(
                op, type, left, leftOffset + done, right, rightOffset + done, into, intoOffset + done, bytes - done);
    }

    /** Reduces the leading bytes that the Vector API is to take, and gives their number. */
    private long byVectors(
            StagingArrays stage,
            long hotBytes,
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        // A sum of complex numbers is a sum of their halves.
        if (bytes < MIN_LONG_BYTES || (stage.lane != type && op != Op.SUM) || stage.count(op, bytes) <= hotBytes) {
            return 0;
        }
        Choice choice = last;
        if (choice == null
                || choice.op != op
                || choice.lane != stage.lane
                || choice.left != left.getClass()
                || choice.right != right.getClass()
                || choice.into != into.getClass()) {
            Loop loop = Vectors.LOOPS == null ? null : Vectors.LOOPS.find(op, stage.lane, left, right, into);
            choice = new Choice(op, stage.lane, left.getClass(), right.getClass(), into.getClass(), loop);
            last = choice;
        }
        return choice.loop == null
                ? 0
                : choice.loop.reduce(left, leftOffset, right, rightOffset, into, intoOffset, bytes);
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal only indexes a table in memory.
    StagingArrays stage(DataType type) {
        StagingArrays stage = stages[type.ordinal()];
        if (stage == null) {
            DataType lane = StagingArrays.laneOf(type);
            stage = lane == type ? new StagingArrays(lane) : stage(lane);
            stages[type.ordinal()] = stage;
        }
        return stage;
    }

    private static final class Vectors {
        static final Loop.@Nullable Source LOOPS =
                VectorModule.find().map(Vectors::load).orElse(null);

        /** By name, since a class that mentions the Vector API does not link without it. */
        private static Loop.Source load(Module vectors) {
            Reductions.class.getModule().addReads(vectors);
            try {
                return Class.forName("dev.yonder.internal.memory.vector.VectorLoops")
                        .asSubclass(Loop.Source.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("the vector loops are missing from this build", e);
            }
        }
    }
}
