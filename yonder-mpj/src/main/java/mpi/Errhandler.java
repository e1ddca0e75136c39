package mpi;

/** An error handler. As in MPJ Express, every error throws {@link MPIException}, whichever is set. */
public class Errhandler {
    Errhandler() {}
}
