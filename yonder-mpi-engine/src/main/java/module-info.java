/** The implementation that both dialects of package {@code mpi} share. It has no API of its own. */
module dev.yonder.mpi.engine {
    requires transitive dev.yonder;
    requires static org.jspecify;

    exports dev.yonder.mpi.collective to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.comm to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.data to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.dynamic to
            dev.yonder.mpi;
    exports dev.yonder.mpi.error to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.file to
            dev.yonder.mpi;
    exports dev.yonder.mpi.message to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.process to
            dev.yonder.cli,
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.request to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.topology to
            dev.yonder.mpi,
            dev.yonder.mpj;
    exports dev.yonder.mpi.window to
            dev.yonder.mpi,
            dev.yonder.mpj;

    // Its records travel by codecs.
    opens dev.yonder.mpi.comm to
            dev.yonder;
}
