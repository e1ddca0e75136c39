package dev.yonder.internal.runtime;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.address.Application;
import dev.yonder.internal.bootstrap.address.Appointment;
import dev.yonder.internal.bootstrap.lobby.Line;
import dev.yonder.internal.bootstrap.lobby.Lobby;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calls by which a team admits newcomers, and by which it is admitted itself. Each is collective over a party. */
public final class Admissions {
    // A member's claims to lead, the best first.
    private static final int LISTENS = 0;
    private static final int IS_NAMED = 1;
    private static final int ANY = 2;

    private Admissions() {}

    /**
     * Whom to admit: whole groups in the order of their coming, until there are {@code enough} ranks.
     *
     * @param least the ranks to wait for
     * @param required whether it is an error if they do not come in time
     */
    public record Quota(int least, int enough, long patienceNanos, boolean required) {}

    /** Admits at the job's own address. Gives null if nobody has come. */
    public static @Nullable Rank admit(Party party, Quota quota) {
        Rank rank = party.team().rank();
        Settings settings = rank.engine().settings();
        String address = addressOf(settings);
        String secret = settings.text(Setting.RENDEZVOUS_SECRET);
        Appointment appointment = Appointment.forNewcomers(address, secret, false);
        Lobby lobby = rank.lineage().origin().lobby();
        Door open = lobby != null && !lobby.isClosed()
                ? new Door(appointment, secret, lobby, () -> {})
                : rank.lineage().doorAt(appointment.address());
        long best = elect(party, open != null ? LISTENS : ANY);
        if (Frame.high(best) != LISTENS) {
            best = elect(party, appointment.namesThisMachine() ? IS_NAMED : ANY);
        }
        return admit(party, Frame.low(best), () -> open != null ? open : Door.takeOver(rank, address, secret), quota);
    }

    /** Admits at the door of the lowest member that gives one. */
    public static @Nullable Rank admit(Party party, @Nullable Door door, Quota quota) {
        long best = elect(party, door != null ? LISTENS : ANY);
        if (Frame.high(best) != LISTENS) {
            throw new IllegalArgumentException("no member of the team gave an entrance");
        }
        return admit(party, Frame.low(best), () -> Objects.requireNonNull(door), quota);
    }

    private static @Nullable Rank admit(Party party, int leader, Supplier<Door> door, Quota quota) {
        Merger merger = new Merger(
                party,
                leader,
                () -> new AdmittingLeader(
                        party.team(), door.get(), quota.least(), quota.enough(), quota.patienceNanos()));
        return quota.required() ? require(party, merger) : merger.run();
    }

    /** Gives the best claim above the lowest rank that makes it. */
    private static long elect(Party party, int claim) {
        TeamState team = party.team();
        return team.collectives()
                .allReduce(
                        Collective.ADMIT,
                        Op.MIN,
                        DataType.LONG,
                        Frame.pair(claim, team.members().rank()));
    }

    /** Applies to the job at an address. Only the first member's address and secret count. */
    public static Rank connect(Party party, String address, String secret) {
        TeamState team = party.team();
        Engine engine = team.rank().engine();
        return connect(
                party,
                address,
                secret,
                () -> Application.send(
                        Appointment.forNewcomers(address, secret, false),
                        secret,
                        engine.settings(),
                        team.members().size(),
                        engine.threads()));
    }

    static Rank connect(Party party, String address, String secret, Supplier<Line> applications) {
        return require(
                party, new Merger(party, 0, () -> new ApplyingLeader(party.team(), address, secret, applications)));
    }

    private static Rank require(Party party, Merger merger) {
        Rank joined = merger.run();
        if (joined == null) {
            throw new WaitTimeoutException(merger.describeDelay() + " after "
                    + party.team().rank().engine().settings().describe(Setting.START_TIMEOUT));
        }
        return joined;
    }

    /** The address at which a job meets newcomers. */
    public static String addressOf(Settings settings) {
        String address = settings.text(Setting.RENDEZVOUS_ADDRESS);
        if (address.isEmpty()) {
            throw new IllegalStateException("admission needs the job's address and secret: set "
                    + Setting.RENDEZVOUS_ADDRESS.variable() + " and " + Setting.RENDEZVOUS_SECRET.variable());
        }
        return address;
    }
}
