package dev.yonder.internal.memory.vector;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Loop;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Picks the vector loop for an operator and a type, and makes it on first use.
 *
 * <p>The Vector API compiles to vector instructions only where the species and the operator are constants. So each
 * pair gets a hidden copy of {@link LoopTemplate} that holds them in static final fields. Native memory gets copies
 * of its own, whose type profiles heap segments cannot spoil.
 */
public final class VectorLoops implements Loop {
    private static final int TYPES = DataType.values().length;

    private static final Map<Op, VectorOperators.Binary> OPERATORS = new EnumMap<>(Map.of(
            Op.SUM, VectorOperators.ADD,
            Op.PRODUCT, VectorOperators.MUL,
            Op.MIN, VectorOperators.MIN,
            Op.MAX, VectorOperators.MAX,
            Op.AND, VectorOperators.AND,
            Op.OR, VectorOperators.OR,
            Op.XOR, VectorOperators.XOR,
            Op.UNSIGNED_MIN, VectorOperators.UMIN,
            Op.UNSIGNED_MAX, VectorOperators.UMAX));

    private static final Map<DataType, Class<?>> LANES = new EnumMap<>(Map.of(
            DataType.BYTE, byte.class,
            DataType.SHORT, short.class,
            DataType.INT, int.class,
            DataType.LONG, long.class,
            DataType.FLOAT, float.class,
            DataType.DOUBLE, double.class));

    private final AtomicReferenceArray<Loop> loops = new AtomicReferenceArray<>(Op.values().length * TYPES * 2);

    /** Called by name, once the Vector API is known to be present. */
    public VectorLoops() {}

    @Override
    @SuppressWarnings("EnumOrdinal") // The ordinals only index a table in memory.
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
        boolean allNative = left.isNative() && right.isNative() && into.isNative();
        int slot = (op.ordinal() * TYPES + type.ordinal()) * 2 + (allNative ? 1 : 0);
        Loop loop = loops.get(slot);
        if (loop == null) {
            VectorOperators.Binary operator = OPERATORS.get(op);
            Class<?> lane = LANES.get(type);
            if (operator == null || lane == null) {
                return 0;
            }
            loop = specialise(VectorSpecies.ofPreferred(lane), operator);
            loops.set(slot, loop);
        }
        return loop.reduce(op, type, left, leftOffset, right, rightOffset, into, intoOffset, bytes);
    }

    private static Loop specialise(VectorSpecies<?> species, VectorOperators.Binary operator) {
        try (InputStream template = VectorLoops.class.getResourceAsStream("LoopTemplate.class")) {
            byte[] code = Objects.requireNonNull(template, "LoopTemplate.class").readAllBytes();
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(code, List.of(species, operator), true)
                    .lookupClass()
                    .asSubclass(Loop.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot make the vector loop for " + operator + " on " + species, e);
        }
    }
}
