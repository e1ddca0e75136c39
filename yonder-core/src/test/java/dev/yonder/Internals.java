package dev.yonder;

import dev.yonder.internal.protocol.window.WindowState;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.TeamState;

/** Gives tests what lies behind the public classes. */
public final class Internals {
    private Internals() {}

    public static TeamState stateOf(Team team) {
        return team.state();
    }

    public static WindowState stateOf(Window window) {
        return window.state();
    }

    public static Rank rankOf(Team team) {
        return team.state().rank();
    }
}
