package dev.yonder.mpi.data;

import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A predefined operator, or a program's function. Immutable. */
public final class Operator {
    /** Sets {@code inOut[i] = in[i] op inOut[i]} for so many items, which lie as their datatype says. */
    public interface Combiner {
        void combine(ByteBuffer in, ByteBuffer inOut, int count);
    }

    private final @Nullable Op predefined;
    private final @Nullable Combiner combiner;
    /** The reductions that have been made, by the ordinal of their element. They are immutable, so threads may race. */
    private final @Nullable Reduction[] reductions = new Reduction[Predefined.values().length];

    private Operator(@Nullable Op predefined, @Nullable Combiner combiner) {
        this.predefined = predefined;
        this.combiner = combiner;
    }

    public static Operator of(Op predefined) {
        return new Operator(predefined, null);
    }

    /** Makes an operator that is always applied in rank order. */
    public static Operator of(Combiner combiner) {
        return new Operator(null, combiner);
    }

    public boolean isNoOp() {
        return predefined == Op.NO_OP;
    }

    /** Gives the type in which items take part in a reduction. */
    public ItemType operand(ItemType type) {
        return predefined == null ? type : type.cells();
    }

    /** Gives the items of a reduction. Open MPI reduces the bits of an array of any type, which a team takes only as bytes. */
    public Items operands(Data data) {
        Items items = Items.of(data.buffer(), data.origin(), data.count(), operand(data.type()));
        Object buffer = data.buffer();
        boolean otherArray = predefined != null
                && buffer != null
                && buffer.getClass() != data.type().map().requireElement().arrayType
                && !(buffer instanceof Buffer || buffer instanceof byte[]);
        return otherArray ? items.throughBytes() : items;
    }

    @SuppressWarnings("EnumOrdinal")
    public Reduction reduction(ItemType type) {
        TypeMap map = type.committedMap();
        if (combiner != null) {
            return new UserReducer(combiner, map.layout()).reduction();
        }
        Predefined element = map.requireElement();
        Reduction reduction = reductions[element.ordinal()];
        if (reduction == null) {
            reduction = Reduction.of(Objects.requireNonNull(forReduction(element)), element.type);
            reductions[element.ordinal()] = reduction;
        }
        return reduction;
    }

    /** Gives null for a program's own operator. */
    public @Nullable Op forReduction(Predefined element) {
        Checks.require(predefined != Op.REPLACE && !isNoOp(), ErrorClass.OP, "REPLACE and NO_OP are for windows only");
        return predefined == null ? null : element.adapt(predefined);
    }

    public Op forWindow(Predefined element) {
        return element.adapt(Checks.present(predefined, ErrorClass.OP, "a window takes predefined operators only"));
    }
}
