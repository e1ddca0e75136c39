package mpi;

/** The code of a program's own operator. */
public abstract class User_function {
    /** Makes a function. */
    public User_function() {}

    /** Sets {@code inoutvec[i] = invec[i] op inoutvec[i]} for so many items, from the two offsets on. */
    public abstract void Call(
            Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype)
            throws MPIException;
}
