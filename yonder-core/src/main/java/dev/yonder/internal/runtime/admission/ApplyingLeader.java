package dev.yonder.internal.runtime.admission;

import dev.yonder.data.Codec;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.wireup.MergeTerms;
import dev.yonder.internal.settings.Setting;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The leader of a group of newcomers, which may be a single rank. It applies again whenever the members disconnect. */
final class ApplyingLeader extends GroupLeader {
    private static final String AWAITED = "the members of the job to admit it";

    private final String address;
    private final Supplier<LeaderConnection> applications;
    private @Nullable LeaderConnection connection;
    private String delay = "";

    ApplyingLeader(TeamState group, String address, String secret, Supplier<LeaderConnection> applications) {
        super(group, secret, group.rank().engine().settings().number(Setting.START_TIMEOUT));
        this.address = address;
        this.applications = applications;
    }

    @Override
    @Nullable
    MergeTerms negotiate() {
        MergeTerms terms;
        do {
            hangUp();
            LeaderConnection applied = applications.get();
            connection = applied;
            terms = receive(applied, MergeTerms.CODEC, "the job at " + address + " to admit it", nanosLeft());
            delay = applied.describe();
        } while (terms == null && nanosLeft() > 0 && !group.collectives().isBroken());
        return terms;
    }

    /** The wait has no time limit, since a paused member is not dead. Only the end of the connection ends it. */
    @Override
    @Nullable
    Entries exchange(Entries own) {
        LeaderConnection open = Objects.requireNonNull(connection);
        open.send(Entries.CODEC.encode(own));
        return receive(open, Entries.CODEC, AWAITED, Waiting.FOREVER);
    }

    @Override
    boolean awaitCommit() {
        Boolean committed =
                receive(Objects.requireNonNull(connection), Codec.of(Boolean.class), AWAITED, Waiting.FOREVER);
        hangUp();
        return committed != null;
    }

    @Override
    void hangUp() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }

    @Override
    String describeDelay() {
        return "the job at " + address + " had not admitted this rank (" + delay + ")";
    }
}
