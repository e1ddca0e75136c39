package dev.yonder.internal.memory.vector;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Loop;
import java.lang.constant.ConstantDescs;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The one vector loop. It runs only as the copies that {@link VectorLoops} makes, each with its own constants. */
final class LoopTemplate implements Loop {
    @SuppressWarnings("unchecked") // All vectors here come from this species, so its lane type needs no name.
    private static final VectorSpecies<Object> SPECIES = constant(0, VectorSpecies.class);

    private static final VectorOperators.Binary OPERATOR = constant(1, VectorOperators.Binary.class);
    private static final int STEP = SPECIES.vectorByteSize();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    private static <T> T constant(int index, Class<T> type) {
        try {
            return MethodHandles.classDataAt(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, type, index);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a vector loop cannot read its own constants", e);
        }
    }

    @Override
    public long reduce(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        long whole = bytes & -STEP;
        for (long i = 0; i < whole; i += STEP) {
            Vector<Object> one = SPECIES.fromMemorySegment(left, leftOffset + i, ORDER);
            Vector<Object> other = SPECIES.fromMemorySegment(right, rightOffset + i, ORDER);
            withCanonicalNaN(one.lanewise(OPERATOR, other)).intoMemorySegment(into, intoOffset + i, ORDER);
        }
        return whole;
    }

    private static Vector<?> withCanonicalNaN(Vector<?> vector) {
        if (vector instanceof DoubleVector doubles) {
            return doubles.blend(Double.NaN, doubles.compare(VectorOperators.NE, doubles));
        } else if (vector instanceof FloatVector floats) {
            return floats.blend(Float.NaN, floats.compare(VectorOperators.NE, floats));
        }
        return vector;
    }
}
