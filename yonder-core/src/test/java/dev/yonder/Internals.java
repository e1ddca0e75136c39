package dev.yonder;

import dev.yonder.internal.runtime.Rank;

/** Gives tests what lies behind the public classes. */
public final class Internals {
    private Internals() {}

    public static Rank rankOf(Team team) {
        return team.state().rank();
    }
}
