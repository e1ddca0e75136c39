package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.Optional;

/** Plain, not atomic, reductions of ranges. The results have the same bits with and without the Vector API. */
public final class Reductions {
    /** Shorter ranges gain little from loops of their own, and a program that has no others never pays for making them. */
    private static final long MIN_LONG_BYTES = 256;

    private static final Loop ELEMENTS = new ElementLoop();

    private Reductions() {}

    /** Whether long ranges use the Vector API, which takes {@code --add-modules jdk.incubator.vector}. */
    public static boolean usesVectors() {
        return Longer.VECTOR_MODULE.isPresent();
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
            // A sum of complex numbers is a sum of their halves.
            DataType lane = op == Op.SUM ? Composites.valueType(type) : type;
            long done = 0;
            if (bytes >= MIN_LONG_BYTES && Scalars.isScalar(lane)) {
                done = Longer.WIDEST.reduce(op, lane, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
                if (done == 0) {
                    done = Longer.SCALAR.reduce(
                            op, lane, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
                }
            }
            ELEMENTS.reduce(
                    op,
                    lane,
                    left,
                    leftOffset + done,
                    right,
                    rightOffset + done,
                    into,
                    intoOffset + done,
                    bytes - done);
        }
    }

    private static final class Longer {
        static final Optional<Module> VECTOR_MODULE = VectorModule.find();
        static final Loop SCALAR = new SpecialisedLoops(MethodHandles.lookup(), ScalarTemplate.class);
        static final Loop WIDEST = VECTOR_MODULE.map(Longer::load).orElse(SCALAR);

        /** By name, since a class that mentions the Vector API does not link without it. */
        private static Loop load(Module vectors) {
            Reductions.class.getModule().addReads(vectors);
            try {
                return Class.forName("dev.yonder.internal.memory.vector.VectorLoops")
                        .asSubclass(Loop.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("the vector loops are missing from this build", e);
            }
        }
    }
}
