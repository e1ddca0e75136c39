package dev.yonder;

import dev.yonder.data.Codec;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.admission.AdmissionGroup;
import dev.yonder.internal.runtime.admission.Admissions;
import dev.yonder.internal.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The duplicate of a team on which one admission runs. A failed or slow admission therefore does not break or block the
 * team's own collectives.
 */
record TeamParty(Team own) implements AdmissionGroup {
    /** Collective. Gives the job that the admission forms, if any. */
    static Optional<Job> merge(Team team, Function<AdmissionGroup, @Nullable Rank> admission) {
        try (Team own = team.duplicate()) {
            return Optional.ofNullable(admission.apply(new TeamParty(own))).map(Job::new);
        }
    }

    static Admissions.Quota exactly(Team team, int newcomers) {
        if (newcomers < 1) {
            throw new IllegalArgumentException("admit needs at least 1 newcomer, not " + newcomers);
        }
        long patience = team.state().rank().engine().settings().number(Setting.START_TIMEOUT);
        return new Admissions.Quota(newcomers, newcomers, patience, true);
    }

    static Admissions.Quota allWithin(Duration timeout) {
        return new Admissions.Quota(1, Integer.MAX_VALUE, Waiting.nanos(timeout), false);
    }

    @Override
    public TeamState team() {
        return own.state();
    }

    @Override
    public <T> List<T> gather(int root, T value, Codec<T> codec) {
        return own.gather(root, value, codec);
    }

    @Override
    public <T> T broadcast(int root, @Nullable T value, Codec<T> codec) {
        return own.broadcast(root, value, codec);
    }
}
