package dev.yonder.internal.memory.vector;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Loop;
import dev.yonder.internal.memory.reduce.SpecialisedLoops;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.jspecify.annotations.Nullable;

/** Sends the operators and types that the Vector API has to copies of {@link LoopTemplate}. */
public final class VectorLoops implements Loop.Source {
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

    private final Loop.Source copies = new SpecialisedLoops(MethodHandles.lookup(), LoopTemplate.class);

    /** Called by name, once the Vector API is known to be present. */
    public VectorLoops() {}

    @Override
    public @Nullable Loop find(Op op, DataType type, MemorySegment left, MemorySegment right, MemorySegment into) {
        return OPERATORS.containsKey(op) ? copies.find(op, type, left, right, into) : null;
    }

    static VectorOperators.Binary operator(Op op) {
        return Objects.requireNonNull(OPERATORS.get(op));
    }

    @SuppressWarnings("unchecked") // All vectors of a loop come from one species, so its lane type needs no name.
    static VectorSpecies<Object> species(DataType type) {
        return (VectorSpecies<Object>) VectorSpecies.ofPreferred(Objects.requireNonNull(LANES.get(type)));
    }
}
