package dev.yonder.internal.runtime.admission;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.address.AdmissionRequest;
import dev.yonder.internal.bootstrap.address.RendezvousAddress;
import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.runtime.AdmissionPort;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls by which a team admits newcomers, and by which it is admitted itself. Each is collective over its
 * {@link AdmissionGroup}.
 */
public final class Admissions {
    // A member's priority in the election of the leader; the lowest wins. It already listens, its machine has the job's
    // address, or neither.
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
    public static @Nullable Rank admit(AdmissionGroup group, Quota quota) {
        Rank rank = group.team().rank();
        Settings settings = rank.engine().settings();
        String address = AdmissionPort.addressOf(settings);
        String secret = settings.text(Setting.RENDEZVOUS_SECRET);
        RendezvousAddress rendezvous = RendezvousAddress.forNewcomers(address, secret, false);
        AdmissionQueue admissionQueue = rank.joinedJobs().origin().admissionQueue();
        AdmissionPort open = admissionQueue != null && !admissionQueue.isClosed()
                ? new AdmissionPort(rendezvous, secret, admissionQueue, () -> {})
                : rank.joinedJobs().portAt(rendezvous.address());
        long best = elect(group, open != null ? LISTENS : ANY);
        if (Frame.high(best) != LISTENS) {
            best = elect(group, rendezvous.namesThisMachine() ? IS_NAMED : ANY);
        }
        return admit(
                group,
                Frame.low(best),
                () -> open != null ? open : AdmissionPort.takeOver(rank, address, secret),
                quota);
    }

    /** Admits at the port of the lowest member that passes one. */
    public static @Nullable Rank admit(AdmissionGroup group, @Nullable AdmissionPort port, Quota quota) {
        long best = elect(group, port != null ? LISTENS : ANY);
        if (Frame.high(best) != LISTENS) {
            throw new IllegalArgumentException("no member of the team gave an entrance");
        }
        return admit(group, Frame.low(best), () -> Objects.requireNonNull(port), quota);
    }

    private static @Nullable Rank admit(AdmissionGroup group, int leader, Supplier<AdmissionPort> port, Quota quota) {
        JobMerge merge = new JobMerge(
                group,
                leader,
                () -> new AdmittingLeader(
                        group.team(), port.get(), quota.least(), quota.enough(), quota.patienceNanos()));
        return quota.required() ? require(group, merge) : merge.run();
    }

    /** Elects a leader. Returns the best priority in the high half, and the lowest rank that has it in the low half. */
    private static long elect(AdmissionGroup group, int claim) {
        TeamState team = group.team();
        return team.collectives()
                .allReduce(
                        Collective.ADMIT,
                        Op.MIN,
                        DataType.LONG,
                        Frame.pair(claim, team.members().rank()));
    }

    /** Applies to the job at an address. Only the first member's address and secret count. */
    public static Rank connect(AdmissionGroup group, String address, String secret) {
        TeamState team = group.team();
        Engine engine = team.rank().engine();
        return connect(
                group,
                address,
                secret,
                () -> AdmissionRequest.send(
                        RendezvousAddress.forNewcomers(address, secret, false),
                        secret,
                        engine.settings(),
                        team.members().size(),
                        engine.threads()));
    }

    static Rank connect(AdmissionGroup group, String address, String secret, Supplier<LeaderConnection> applications) {
        return require(
                group, new JobMerge(group, 0, () -> new ApplyingLeader(group.team(), address, secret, applications)));
    }

    private static Rank require(AdmissionGroup group, JobMerge merge) {
        Rank joined = merge.run();
        if (joined == null) {
            throw new WaitTimeoutException(merge.describeDelay() + " after "
                    + group.team().rank().engine().settings().describe(Setting.START_TIMEOUT));
        }
        return joined;
    }
}
