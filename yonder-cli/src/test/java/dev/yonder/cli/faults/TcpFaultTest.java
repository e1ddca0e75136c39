package dev.yonder.cli.faults;

class TcpFaultTest extends FaultMatrix {
    @Override
    public TransportSetup wire() {
        return TransportSetup.of("--transport", "tcp");
    }
}
