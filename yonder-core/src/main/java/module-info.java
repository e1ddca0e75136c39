/** One-sided communication, active messages and collectives between the processes of a job. */
module dev.yonder {
    requires jdk.net;
    requires static java.management;
    requires static jdk.jfr;
    requires static jdk.unsupported;
    requires static org.jspecify;

    exports dev.yonder;
    exports dev.yonder.array;
    exports dev.yonder.collection;
    exports dev.yonder.data;
    exports dev.yonder.error;
    exports dev.yonder.grid;
    exports dev.yonder.io;
    exports dev.yonder.management;
    exports dev.yonder.internal.bootstrap.address to
            dev.yonder.cli;
    exports dev.yonder.internal.launch to
            dev.yonder.cli,
            dev.yonder.mpi.engine;
    exports dev.yonder.internal.memory to
            dev.yonder.ofi,
            dev.yonder.ucx;
    exports dev.yonder.internal.memory.gpu to
            dev.yonder.cuda;
    exports dev.yonder.internal.observe.meter to
            dev.yonder.cli;
    exports dev.yonder.internal.observe.status to
            dev.yonder.cli;
    exports dev.yonder.internal.platform to
            dev.yonder.cli;
    exports dev.yonder.internal.runtime.start to
            dev.yonder.cli;
    exports dev.yonder.internal.runtime.wireup to
            dev.yonder.cli;
    exports dev.yonder.internal.settings to
            dev.yonder.cli,
            dev.yonder.mpi.engine,
            dev.yonder.cuda,
            dev.yonder.ofi,
            dev.yonder.ucx;
    exports dev.yonder.internal.transport to
            dev.yonder.ofi,
            dev.yonder.ucx;
    exports dev.yonder.internal.transport.fabric to
            dev.yonder.ofi,
            dev.yonder.ucx;
    exports dev.yonder.internal.transport.tcp to
            dev.yonder.ofi;
    exports dev.yonder.internal.transport.stream to
            dev.yonder.ofi,
            dev.yonder.ucx;

    uses dev.yonder.internal.memory.gpu.GpuDriver;
    uses dev.yonder.internal.transport.TransportProvider;
}
