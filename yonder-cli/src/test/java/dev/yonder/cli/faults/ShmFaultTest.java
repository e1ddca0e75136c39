package dev.yonder.cli.faults;

class ShmFaultTest extends FaultMatrix {
    @Override
    public Wire wire() {
        return Wire.of("--transport", "shm");
    }
}
