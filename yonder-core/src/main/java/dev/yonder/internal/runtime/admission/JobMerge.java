package dev.yonder.internal.runtime.admission;

import dev.yonder.data.Codec;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.pmi.SecretChallenge;
import dev.yonder.internal.runtime.JoinedJobs;
import dev.yonder.internal.runtime.Rank;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.admission.GroupLeader.Entries;
import dev.yonder.internal.runtime.wireup.MergeTerms;
import dev.yonder.internal.runtime.wireup.MergedBootstrap;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in an admission, which forms a new job of a team's members and some newcomers. Each side runs the new
 * job's bootstrap over its old job's collectives, and the two {@link GroupLeader}s relay it between the sides. The new
 * job thus has tables, rings and connections of its own size, and runs exactly like one that was started at that size.
 *
 * <p>No rank sends anything in the new job before all have opened it. So an attempt that fails leaves no trace, and the next
 * begins afresh.
 */
final class JobMerge {
    private enum Action {
        GO_ON,
        START_OVER,
        TIME_IS_UP,
        FAILED
    }

    /**
     * What a leader broadcasts to its group.
     *
     * @param text the masked secret if there are terms, and otherwise the reason
     */
    private record Decision(Action action, String text, Optional<MergeTerms> terms, Entries entries) {
        static final Codec<Decision> CODEC = Codec.of(Decision.class);

        static Decision of(Action action, String text) {
            return new Decision(action, text, Optional.empty(), new Entries(Map.of()));
        }
    }

    /** What a member tells its leader. The fault is empty if there is none. */
    private record Report(Entries entries, String fault) {
        static final Codec<Report> CODEC = Codec.of(Report.class);
    }

    /** Ends an attempt because of the other side. */
    private static final class StartOver extends YonderException {
        private static final long serialVersionUID = 1;

        StartOver() {
            super("the other side has hung up");
        }
    }

    private final AdmissionGroup group;
    private final TeamState team;
    private final Rank old;
    private final int leaderRank;
    private final Supplier<GroupLeader> leaderFactory;
    private @Nullable GroupLeader leader;
    private String delay = "";

    /**
     * Whether the whole group already knows how this attempt ends, or can never learn it. If not, a local failure must
     * be reported to the leader.
     */
    private boolean concluded;

    /** Only the member with the leader's rank calls the supplier. If that throws, every member throws. */
    JobMerge(AdmissionGroup group, int leaderRank, Supplier<GroupLeader> leaderFactory) {
        this.group = group;
        this.team = group.team();
        this.old = team.rank();
        this.leaderRank = leaderRank;
        this.leaderFactory = leaderFactory;
    }

    /** Collective. Gives this rank of the new job, or null if the other side has not come in time. */
    @Nullable
    Rank run() {
        while (true) {
            try {
                Decision decision = decide(this::negotiate);
                delay = decision.text();
                return decision.terms().isEmpty()
                        ? null
                        : attempt(decision.terms().get(), mask(decision.terms().get(), decision.text()));
            } catch (StartOver e) {
                // The other side has disconnected. Its survivors apply or listen again, so this side retries too.
            } finally {
                if (leader != null) {
                    leader.hangUp();
                }
            }
        }
    }

    /** Why {@link #run} gave null. */
    String describeDelay() {
        return delay;
    }

    private Decision negotiate(GroupLeader own) {
        MergeTerms terms = own.negotiate();
        if (terms == null) {
            return Decision.of(Action.TIME_IS_UP, own.describeDelay());
        }
        String masked = mask(terms, HexFormat.of().formatHex(own.secretOf(terms)));
        return new Decision(Action.GO_ON, masked, Optional.of(terms), new Entries(Map.of()));
    }

    /**
     * XORs the new job's secret with a pad from the old job's, since the old job's connections may be unencrypted.
     * Applying it again undoes it.
     */
    private String mask(MergeTerms terms, String digits) {
        byte[] pad = new SecretChallenge(old.identity().secretDigits())
                .derive(terms.nonce().getBytes(StandardCharsets.US_ASCII));
        byte[] bytes = HexFormat.of().parseHex(digits);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] ^= pad[i];
        }
        return HexFormat.of().formatHex(bytes);
    }

    private Rank attempt(MergeTerms terms, String secret) {
        Rank joined = open(terms, secret);
        try {
            exchange(Map.of());
            decide(own -> Decision.of(own.awaitCommit() ? Action.GO_ON : Action.START_OVER, ""));
            agree();
            if (leader != null) {
                leader.commit();
            }
            old.joinedJobs().adopt(joined);
            return joined;
        } catch (RuntimeException | Error e) {
            joined.stop(false);
            throw e;
        }
    }

    private Rank open(MergeTerms terms, String secret) {
        concluded = false;
        try {
            int rank = terms.firstRank() + team.members().rank();
            JoinedJobs jobs = old.joinedJobs();
            return jobs.join(new MergedBootstrap(
                    terms,
                    rank,
                    secret,
                    jobs.origin(),
                    jobs.memoryDomain(),
                    old.bootstrap().singleMachine(),
                    this::exchange));
        } catch (RuntimeException own) {
            if (!concluded) {
                try {
                    report(new Report(
                            new Entries(Map.of()),
                            "rank " + old.engine().rank() + " cannot join the new job: " + own.getMessage()));
                } catch (YonderException sameFailure) {
                    // The report makes every member throw. This rank throws the original exception below.
                }
            }
            throw own;
        }
    }

    private Map<String, String> exchange(Map<String, String> published) {
        return report(new Report(new Entries(published), "")).entries().values();
    }

    private Decision report(Report own) {
        concluded = true;
        List<Report> reports = group.gather(leaderRank, own, Report.CODEC);
        Decision decision = decide(leading -> relay(leading, reports));
        concluded = false;
        return decision;
    }

    private static Decision relay(GroupLeader leading, List<Report> reports) {
        Map<String, String> values = new HashMap<>();
        for (Report report : reports) {
            if (!report.fault().isEmpty()) {
                return Decision.of(Action.FAILED, report.fault());
            }
            values.putAll(report.entries().values());
        }
        Entries all = leading.exchange(new Entries(values));
        return all == null ? Decision.of(Action.START_OVER, "") : new Decision(Action.GO_ON, "", Optional.empty(), all);
    }

    /**
     * Runs a step on the leader and broadcasts its decision. Throws on every member unless the attempt can go on or has
     * timed out.
     */
    private Decision decide(Function<GroupLeader, Decision> step) {
        Decision decided = null;
        RuntimeException failure = null;
        if (team.members().rank() == leaderRank) {
            try {
                leader = leader != null ? leader : leaderFactory.get();
                decided = step.apply(leader);
            } catch (WaitInterruptedException e) {
                throw e;
            } catch (RuntimeException e) {
                failure = e;
                decided = Decision.of(Action.FAILED, String.valueOf(e.getMessage()));
            }
        }
        Decision decision = group.broadcast(leaderRank, decided, Decision.CODEC);
        return switch (decision.action()) {
            case GO_ON, TIME_IS_UP -> decision;
            case START_OVER -> throw new StartOver();
            case FAILED -> throw failure != null ? failure : new YonderException(decision.text());
        };
    }

    /**
     * Makes sure that either all members of the group commit to the new job or none does. An ordinary collective could
     * succeed on some and fail on others. A shrink gives all the same team, which lacks every member that has thrown
     * and closed the group.
     */
    private void agree() {
        TeamState agreed = old.teams().shrink(team);
        agreed.close();
        for (int member = 0; member < team.members().size(); member++) {
            int rank = team.members().jobRank(member);
            if (agreed.members().teamRank(rank) < 0) {
                throw new PeerFailedException(rank, "rank " + rank + " was lost while its team formed a new job");
            }
        }
    }
}
