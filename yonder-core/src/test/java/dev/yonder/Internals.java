package dev.yonder;

import dev.yonder.internal.protocol.window.WindowState;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.admission.AdmissionGroup;
import java.util.Optional;
import java.util.function.Function;

/** Gives tests what lies behind the public classes. */
public final class Internals {
    private Internals() {}

    public static TeamState stateOf(Team team) {
        return team.state();
    }

    public static WindowState stateOf(Window window) {
        return window.state();
    }

    public static Job jobOf(Rank rank) {
        return new Job(rank);
    }

    public static Rank rankOf(Team team) {
        return team.state().rank();
    }

    /** Runs an admission with its parts chosen by the test. Collective. */
    public static Optional<Job> merge(Team team, Function<AdmissionGroup, Rank> admission) {
        return TeamParty.merge(team, admission);
    }
}
