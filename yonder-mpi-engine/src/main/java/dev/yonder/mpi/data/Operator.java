package dev.yonder.mpi.data;

import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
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

    /** Gives the form in which items take part in a reduction. */
    public Data operands(Data data) {
        return predefined == null ? data : data.as(data.type().cells());
    }

    public Reduction reduction(ItemType type) {
        TypeMap map = type.committedMap();
        if (combiner != null) {
            return new UserReducer(combiner, map.layout()).reduction();
        }
        Predefined element = map.requireElement();
        return Reduction.of(Objects.requireNonNull(forReduction(element)), element.type);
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
