package dev.yonder.cli.faults;

class TcpFaultTest extends FaultMatrix {
    @Override
    public Wire wire() {
        return Wire.of("--transport", "tcp");
    }
}
