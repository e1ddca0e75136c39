/** The API of MPJ Express and mpiJava 1.2, on Yonder. */
module dev.yonder.mpj {
    requires dev.yonder.mpi.engine;
    requires static org.jspecify;

    exports mpi;
    exports mpjbuf;
}
