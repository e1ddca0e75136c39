package dev.yonder.cli.faults;

class ShmFaultTest extends FaultMatrix {
    @Override
    public TransportSetup wire() {
        return TransportSetup.of("--transport", "shm");
    }
}
