package dev.yonder.internal.transport.sim;

import dev.yonder.Internals;
import dev.yonder.Team;

/** Gives tests the network of a simulated job. */
public final class Networks {
    private Networks() {}

    public static SimNetwork of(Team member) {
        return ((SimTransport) Internals.rankOf(member).engine().simulation()).network();
    }
}
