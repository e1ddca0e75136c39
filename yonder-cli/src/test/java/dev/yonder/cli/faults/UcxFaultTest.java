package dev.yonder.cli.faults;

import dev.yonder.cli.testing.Command;
import org.junit.jupiter.api.Tag;

/** On Debian's UCX, which is the older one and the one that is built with assertions. */
@Tag("cluster")
class UcxFaultTest extends FaultMatrix {
    @Override
    public TransportSetup wire() {
        return TransportSetup.of("--transport", "ucx")
                .within(Command.ROOT.resolve("testbeds/loopback-only").toString(), "env", "UCX_TLS=tcp");
    }
}
