/** Yonder's transport over libfabric. It has no API: yonder-core finds it as a service. */
module dev.yonder.ofi {
    requires dev.yonder;
    requires static org.jspecify;

    provides dev.yonder.internal.transport.TransportProvider with
            dev.yonder.ofi.OfiProvider;
}
