package dev.yonder.cli.mpi;

import mpi.MPI;
import mpi.MPIException;

/** A program that prints its host's name. */
final class ProcessorName {
    private ProcessorName() {}

    static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        IO.println(MPI.getProcessorName());
        MPI.Finalize();
    }
}
