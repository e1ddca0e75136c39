import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** Adds doubles into native memory. C2 leaves a plain loop for that scalar, which takes several times as long. */
final class VectorSum {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    static void add(double[] values, MemorySegment sums, int count) {
        int whole = SPECIES.loopBound(count);
        for (int i = 0; i < whole; i += SPECIES.length()) {
            DoubleVector.fromMemorySegment(SPECIES, sums, 8L * i, ORDER)
                    .add(DoubleVector.fromArray(SPECIES, values, i))
                    .intoMemorySegment(sums, 8L * i, ORDER);
        }
        for (int i = whole; i < count; i++) {
            sums.setAtIndex(JAVA_DOUBLE, i, sums.getAtIndex(JAVA_DOUBLE, i) + values[i]);
        }
    }

    /** The size must be a multiple of a vector's. */
    static void add(MemorySegment values, MemorySegment sums, long bytes) {
        for (long offset = 0; offset < bytes; offset += SPECIES.vectorByteSize()) {
            DoubleVector.fromMemorySegment(SPECIES, sums, offset, ORDER)
                    .add(DoubleVector.fromMemorySegment(SPECIES, values, offset, ORDER))
                    .intoMemorySegment(sums, offset, ORDER);
        }
    }
}
