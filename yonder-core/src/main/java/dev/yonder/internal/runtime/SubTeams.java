package dev.yonder.internal.runtime;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.collective.Digests;
import dev.yonder.internal.protocol.tagged.TaggedMessages;
import dev.yonder.internal.protocol.team.Members;
import java.util.Arrays;

/**
 * Creates teams of listed ranks without involving the others, as {@code MPI_Comm_create_group} does. It uses tagged
 * messages in a context of its own.
 */
final class SubTeams {
    static final int CONTEXT = -3;

    private final Engine engine;
    private final Teams teams;
    private final SubTeamRefusals refusals;
    private final TaggedMessages messages;

    SubTeams(Rank rank, Teams teams) {
        this.engine = rank.engine();
        this.teams = teams;
        this.refusals =
                new SubTeamRefusals(engine, teams.keyed, rank.workers().first().shrinkNotices());
        this.messages = rank.workers()
                .first()
                .open(new Members(CONTEXT, rank.engine().rank(), rank.engine().size()));
    }

    /**
     * Notes that a thread is about to {@link #gather}, which it may then do even if the parent is closed meanwhile. Returns the number
     * of the parent's shrinks so far.
     */
    long expect(Thread maker, Members parent) {
        return engine.locked(() -> refusals.enter(maker, parent.context()));
    }

    TeamState gather(Members parent, long callersTag, int[] ranks) {
        HandlerThread.refuse("subTeam");
        Thread maker = Thread.currentThread();
        long shrinks = expect(maker, parent);
        try {
            // A call that a shrink has ended leaves messages behind, which must not match a later call.
            return create(parent, Digests.add(Digests.add(0, shrinks), callersTag), ranks);
        } finally {
            engine.run(() -> refusals.exit(maker));
        }
    }

    private TeamState create(Members parent, long callersTag, int[] ranks) {
        int[] jobRanks = Arrays.stream(ranks).map(parent::jobRank).toArray();
        int own = Arrays.stream(jobRanks).boxed().toList().indexOf(parent.jobRank(parent.rank()));
        if (own < 0 || Arrays.stream(jobRanks).distinct().count() != jobRanks.length) {
            throw new IllegalArgumentException("a sub-team lists each member once, and the caller among them; rank "
                    + parent.rank() + " gave " + Arrays.toString(ranks));
        }
        long digest = Arrays.stream(jobRanks).asLongStream().reduce(Digests.add(0, parent.context()), Digests::add);
        int tag = (int) (Digests.add(digest, callersTag) >>> (Integer.SIZE + 1));
        return new SubTeamCreation(teams, messages, jobRanks, own, tag).run();
    }
}
