/** The Java API of Open MPI 5.0, on Yonder. */
module dev.yonder.mpi {
    requires dev.yonder.mpi.engine;
    requires static org.jspecify;

    exports mpi;
}
