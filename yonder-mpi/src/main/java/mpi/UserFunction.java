package mpi;

import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Predefined;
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
        Object inOutVec = Buffers.toArray(result, unit);
        call(Buffers.toArray(Buffers.memoryOf(in), unit), inOutVec, count, datatype);
        result.copyFrom(Buffers.memoryOf(inOutVec));
    }
}
