package mpi;

import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Operator;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An operator for reductions. */
public class Op {
    private final @Nullable Operator predefined;
    private final @Nullable User_function function;

    Op(dev.yonder.data.Op predefined) {
        this.predefined = Operator.of(predefined);
        function = null;
    }

    /** Makes an operator of an associative function, which is always applied in rank order. */
    public Op(User_function function, boolean commute) throws MPIException {
        predefined = null;
        this.function = function;
    }

    /** Does the same. The code is not used. */
    public Op(User_function function, boolean commute, int opCode) throws MPIException {
        this(function, commute);
    }

    private User_function function() {
        return Checks.present(function, ErrorClass.OP, "this reduction needs an operator with a User_function");
    }

    Operator on(Datatype type) {
        if (predefined != null) {
            return predefined;
        }
        User_function code = function();
        return Operator.of((in, inOut, count) -> {
            MemorySegment result = MemorySegment.ofBuffer(inOut);
            Object inOutVec = Buffers.toArray(result, type.base.element);
            code.Call(Buffers.toArray(MemorySegment.ofBuffer(in), type.base.element), 0, inOutVec, 0, count, type);
            result.copyFrom(Buffers.memoryOf(inOutVec));
        });
    }

    /** Gives what combines one array of objects into another. */
    BiConsumer<Object, Object> onObjects(Datatype type, int count) {
        User_function code = function();
        return (in, inOut) -> code.Call(in, 0, inOut, 0, count, type);
    }

    /** Does nothing, since the collector frees the operator. */
    public void free() throws MPIException {}
}
