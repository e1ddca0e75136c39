package mpi;

import dev.yonder.data.Layout;
import dev.yonder.data.Reduction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operator for reductions; the predefined ones also serve a window's accumulate calls. */
public final class Op implements Freeable {
    private final dev.yonder.data.@Nullable Op predefined;
    private final boolean commutative;
    private @Nullable UserFunction function;

    Op(dev.yonder.data.Op predefined) {
        this.predefined = predefined;
        commutative = true;
    }

    /** Makes an operator of an associative function, which is always applied in rank order. */
    public Op(UserFunction function, boolean commute) {
        predefined = null;
        commutative = commute;
        this.function = function;
    }

    /** Gives the form in which one item takes part in a reduction. */
    Layout operand(Datatype type) {
        return predefined == null
                ? type.committedMap().layout()
                : type.committedMap().cells();
    }

    Reduction reduction(Datatype type) {
        TypeMap map = type.committedMap();
        if (predefined == null) {
            return new UserReducer(Checks.present(function, MPI.ERR_OP, "the operator was freed"), type, map)
                    .reduction();
        }
        Predefined element = map.requireElement();
        return Reduction.of(Objects.requireNonNull(forReduction(element)), element.type);
    }

    /** Gives null for a program's own operator. */
    dev.yonder.data.@Nullable Op forReduction(Predefined element) {
        Checks.require(
                !equals(MPI.REPLACE) && !equals(MPI.NO_OP), MPI.ERR_OP, "REPLACE and NO_OP are for windows only");
        return predefined == null ? null : element.adapt(predefined);
    }

    dev.yonder.data.Op forWindow(Predefined element) {
        return element.adapt(Checks.present(predefined, MPI.ERR_OP, "a window takes predefined operators only"));
    }

    /** Tells whether the operator was declared commutative. */
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void free() throws MPIException {
        Errhandler.run(() -> Checks.present(function, MPI.ERR_OP, "a predefined or null operator cannot be freed"));
        function = null;
    }

    /** Tells whether the operator was freed. */
    public boolean isNull() {
        return predefined == null && function == null;
    }
}
