package mpi;

import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The code of a program's own operator. Override either method; it sets {@code inOut[i] = in[i] op inOut[i]}. */
public abstract class UserFunction {
    /** Makes a function. */
    public UserFunction() {}

    /** Combines so many items in two arrays of the datatype's Java element. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new MPIException(MPI.ERR_OP, getClass().getName() + " overrides no call method for this datatype", null);
    }

    /** Combines so many items in two buffers. Unless overridden, it copies them to arrays for the other method. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Predefined unit = Errhandler.call(datatype::map).unit();
        MemorySegment result = Buffers.memoryOf(inOut);
        Object inOutVec = toArray(result, unit);
        call(toArray(Buffers.memoryOf(in), unit), inOutVec, count, datatype);
        result.copyFrom(Buffers.memoryOf(inOutVec));
    }

    private static Object toArray(MemorySegment memory, Predefined unit) {
        int length = (int) memory.byteSize() / unit.type.bytes();
        Object array = switch (unit) {
            case BOOLEAN -> new boolean[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
            default -> new byte[length];
        };
        Items items = Items.of(array, length, Layout.of(unit.type));
        items.unpack(memory, 0, items.bytes());
        return array;
    }
}
