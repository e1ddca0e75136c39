package dev.yonder.internal.memory.vector;

import dev.yonder.internal.memory.reduce.Loop;
import dev.yonder.internal.memory.reduce.Specialisation;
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
    private static final Specialisation THIS = Specialisation.of(MethodHandles.lookup());
    private static final VectorSpecies<Object> SPECIES = VectorLoops.species(THIS.type());
    private static final VectorOperators.Binary OPERATOR = VectorLoops.operator(THIS.op());
    private static final int STEP = SPECIES.vectorByteSize();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    @Override
    public long reduce(
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        MemorySegment lefts = THIS.left().cast(left);
        MemorySegment rights = THIS.right().cast(right);
        MemorySegment results = THIS.into().cast(into);
        long whole = bytes & -STEP;
        for (long i = 0; i < whole; i += STEP) {
            Vector<Object> one = SPECIES.fromMemorySegment(lefts, leftOffset + i, ORDER);
            Vector<Object> other = SPECIES.fromMemorySegment(rights, rightOffset + i, ORDER);
            withCanonicalNaN(one.lanewise(OPERATOR, other)).intoMemorySegment(results, intoOffset + i, ORDER);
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
