package mpi;

/** An object that a program releases when it is done with it. */
public interface Freeable {
    /** Releases the object, which is null afterwards. */
    void free() throws MPIException;
}
