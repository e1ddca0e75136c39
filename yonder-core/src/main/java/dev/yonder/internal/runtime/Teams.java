package dev.yonder.internal.runtime;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.collective.SurvivorTeamFactory;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a rank's teams. Each is open on all its members before any of them gets it, so no frame finds its team missing. */
public final class Teams {
    private static final int COLOR = 0;
    private static final int KEY = 1;
    private static final int CONTEXT = 2;
    private static final int FIELDS = 3;

    private final Rank rank;
    private final SubTeams subTeams;
    final KeyedTeams keyed;
    private final AtomicLong contextsTaken = new AtomicLong();

    Teams(Rank rank) {
        this.rank = rank;
        this.keyed = new KeyedTeams(rank);
        this.subTeams = new SubTeams(rank, this);
    }

    /** Returns a context id above 0 that is unique in the job, with no communication. */
    int newContext() {
        long taken = contextsTaken.incrementAndGet();
        long context = taken * rank.engine().size() + rank.engine().rank();
        if (context > Integer.MAX_VALUE) {
            throw new LimitExceededException(
                    "a rank of a job of " + rank.engine().size() + " can make no more than "
                            + (Integer.MAX_VALUE / rank.engine().size() - 1) + " teams");
        }
        return (int) context;
    }

    TeamState open(Members members) {
        TeamState team = new TeamState(rank, members, rank.workers().first());
        team.collectives().place(rank.hosts().of(members));
        return team;
    }

    /** Collective. Gives no team for a negative color. */
    public @Nullable TeamState split(TeamState parent, int color, int key) {
        Collectives collectives = parent.collectives();
        collectives.lock(Collective.SPLIT);
        TeamState team = null;
        try {
            int[] wishes = new int[FIELDS * parent.members().size()];
            int[] own = {color, key, newContext()};
            collectives.allGather(Collective.SPLIT, MemorySegment.ofArray(own), MemorySegment.ofArray(wishes));
            team = color < 0 ? null : open(select(parent.members(), color, wishes));
            collectives.barrier(Collective.SPLIT);
            return team;
        } catch (RuntimeException | Error e) {
            collectives.abandon(Collective.SPLIT, e);
            if (team != null) {
                // Other members may have passed the barrier, and must hear that this one is gone.
                team.close();
            }
            throw e;
        } finally {
            collectives.unlock();
        }
    }

    private static Members select(Members parent, int color, int[] wishes) {
        var chosen = IntStream.range(0, parent.size())
                .filter(member -> wishes[FIELDS * member + COLOR] == color)
                .boxed()
                .sorted(Comparator.comparingInt(member -> wishes[FIELDS * member + KEY]))
                .toList();
        return new Members(
                wishes[FIELDS * chosen.getFirst() + CONTEXT],
                chosen.indexOf(parent.rank()),
                chosen.stream().mapToInt(parent::jobRank).toArray());
    }

    /**
     * Not collective. Gives the one handle of the parent's team of a key.
     *
     * @param spread whether a new team's messages may go through another worker than the first
     */
    public <H> H keyed(TeamState parent, String key, boolean spread, Class<H> type, Function<TeamState, H> wrap) {
        return keyed.get(parent.members(), key, spread, type, wrap);
    }

    /** Collective over the listed members only. */
    public TeamState subTeam(TeamState parent, int tag, int[] ranks) {
        return subTeams.gather(parent.collectives().members(), tag, ranks);
    }

    /**
     * Starts duplicating a team, as {@code MPI_Comm_idup} does. It only takes a serial number from the parent's
     * collectives; another thread creates the team.
     */
    public Completion<TeamState> duplicateAsync(TeamState parent) {
        Collectives collectives = parent.collectives();
        collectives.lock(Collective.SPLIT);
        try {
            // The serial number goes in the tag's high half, so the tag differs from that of every subTeam call.
            Duplication duplication = new Duplication(collectives, (long) collectives.nextSerial() << Integer.SIZE);
            Thread maker = Thread.ofVirtual().unstarted(duplication::run);
            subTeams.expect(maker, parent.members());
            maker.start();
            return duplication;
        } finally {
            collectives.unlock();
        }
    }

    private final class Duplication extends Completion<TeamState> {
        private final Collectives collectives;
        private final Members parent;
        private final long tag;
        private @Nullable TeamState team;

        Duplication(Collectives collectives, long tag) {
            this.collectives = collectives;
            this.parent = collectives.members();
            this.tag = tag;
        }

        void run() {
            try {
                team = subTeams.gather(
                        parent, tag, IntStream.range(0, parent.size()).toArray());
                rank.engine().run(this::succeed);
            } catch (RuntimeException e) {
                giveUp(e);
            } catch (Error e) {
                giveUp(new YonderException("duplicateAsync failed: " + e, e));
            }
        }

        /** Breaks the parent, since a member that never made this call now has other serial numbers. */
        private void giveUp(RuntimeException cause) {
            collectives.abandon(Collective.SPLIT, cause);
            rank.engine().run(() -> fail(cause));
        }

        @Override
        public TeamState result() {
            return Objects.requireNonNull(team);
        }

        @Override
        public String describe() {
            return "all " + parent.size() + " members of a team to call duplicateAsync";
        }
    }

    /** Collective over the members that are left. */
    public TeamState shrink(TeamState parent) {
        Collectives collectives = parent.collectives();
        parent.retain();
        boolean completed = false;
        parent.withShrinkNotices(notices -> notices.enter(parent.members()));
        try {
            Successor successor = (Successor) collectives.shrink(new Successor(newContext()));
            completed = true;
            return Objects.requireNonNull(successor.team);
        } finally {
            boolean counts = completed;
            parent.withShrinkNotices(notices -> notices.exit(parent.members(), counts));
            parent.release();
        }
    }

    private final class Successor implements SurvivorTeamFactory {
        private final int spareContext;
        private @Nullable TeamState team;

        Successor(int spareContext) {
            this.spareContext = spareContext;
        }

        @Override
        public int spareContext() {
            return spareContext;
        }

        @Override
        public void openProposed(Members members) {
            if (team != null) {
                team.discard();
            }
            team = open(members);
        }

        @Override
        public void closeOpened() {
            if (team != null) {
                team.close();
            }
        }
    }
}
