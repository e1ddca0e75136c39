/** The Java API of Open MPI 5.0, on Yonder. */
module dev.yonder.mpi {
    requires dev.yonder;
    requires static org.jspecify;

    exports mpi;
    exports dev.yonder.mpi.internal to
            dev.yonder.cli;
}
