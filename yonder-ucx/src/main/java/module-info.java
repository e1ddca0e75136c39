/** The ucx transport. It has no API: yonder-core finds it as a service. */
module dev.yonder.ucx {
    requires dev.yonder;
    requires static org.jspecify;

    provides dev.yonder.internal.transport.TransportProvider with
            dev.yonder.ucx.UcxProvider;
}
