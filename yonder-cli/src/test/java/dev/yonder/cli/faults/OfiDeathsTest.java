package dev.yonder.cli.faults;

import dev.yonder.cli.testing.Command;
import org.junit.jupiter.api.Tag;

/** On the tcp provider of Debian's libfabric, which never reports a dead peer by itself. */
@Tag("cluster")
class OfiDeathsTest implements RankDeathContract {
    @Override
    public TransportSetup wire() {
        return TransportSetup.of("--transport", "ofi")
                .within(Command.ROOT.resolve("testbeds/loopback-only").toString());
    }
}
