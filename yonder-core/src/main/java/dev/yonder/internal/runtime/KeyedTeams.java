package dev.yonder.internal.runtime;

import dev.yonder.data.Codec;
import dev.yonder.data.Encoder;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Roster;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.runtime.worker.Worker;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the teams that members name by a key. Only frame handlers take part, so a caller waits for no other member's program.
 * The first caller asks the parent's rank 0, which has every member open the team, and then tells all that it is ready.
 * Rank 0 also chooses the team's worker. If a member cannot start that one, rank 0 begins again with the first.
 *
 * <p>A frame's words are its step, the parent's context, the digest of the key, and an argument. A member asks only before it
 * has opened the team, so no question can reach rank 0 after the team is ready. All state is guarded by the engine lock.
 */
final class KeyedTeams implements FrameTable.Handler, Roster.Listener {
    private static final int FRAME = FrameTable.RUNTIME + 24;

    /** The argument is 1 if the team may have another worker than the first. */
    private static final int ASK = 0;
    /** The argument has the worker in its high half, and the new context in its low half. */
    private static final int OPEN = 1;

    /** The argument is 1 if the member could not start the worker, and so has opened nothing. */
    private static final int OPENED = 2;

    private static final int READY = 3;
    /** The argument is the job rank that cannot take part. */
    private static final int REFUSED = 4;

    private final Rank rank;
    private final Engine engine;

    /** The open teams, by context. */
    private final Map<Integer, Parent> parents = new HashMap<>();

    KeyedTeams(Rank rank) {
        this.rank = rank;
        this.engine = rank.engine();
        engine.frames().register(FRAME, this);
        engine.roster().listen(this);
    }

    /** Notes a team that has been opened. */
    void opened(Members members) {
        engine.lock();
        try {
            parents.put(members.context(), new Parent(members));
        } finally {
            engine.unlock();
        }
    }

    /** Under the engine lock. */
    boolean isOpen(int context) {
        return parents.get(context) != null;
    }

    /** Closes the keyed teams of a team that has been closed, and frees its own key. Under the engine lock. */
    void closed(Members members) {
        Parent parent = parents.remove(members.context());
        if (parent == null) {
            return;
        }
        if (parent.keyState != null) {
            parent.keyState.end();
        }
        List.copyOf(parent.creations.values()).forEach(creation -> creation.abandon(engine.rank()));
    }

    /** Gives the one handle of a key's team. */
    <H> H get(Members members, String key, boolean spread, Class<H> type, Function<TeamState, H> wrap) {
        Creation creation = engine.locked(() -> {
            engine.checkRunning();
            Parent parent = parent(members);
            return parent.keyStates.computeIfAbsent(key, _ -> new KeyState()).creation(parent, key, spread);
        });
        if (!creation.isOver()) {
            HandlerThread.refuse("keyed");
            engine.waiting().await(creation);
        }
        creation.checkSucceeded();
        return type.cast(engine.locked(() -> {
            if (creation.handle == null) {
                // The frame handler could not do this, since it may run before this rank knows the job's hosts.
                TeamState team = Objects.requireNonNull(creation.team);
                team.collectives().place(rank.hosts().of(team.members()));
                parent(team.members()).keyState = parent(members).keyStates.get(key);
                team.members().nameByKey(key);
                creation.handle = wrap.apply(team);
            }
            return creation.handle;
        }));
    }

    private Parent parent(Members members) {
        Parent parent = parents.get(members.context());
        if (parent == null) {
            throw new IllegalStateException("the team is closed");
        }
        return parent;
    }

    @Override
    public void handle(Frame frame) {
        long step = frame.word(0);
        long digest = frame.word(2);
        long argument = frame.word(3);
        Parent parent = parents.get((int) frame.word(1));
        if (step == ASK || step == OPEN) {
            if (parent == null || engine.roster().isLeaving()) {
                post(frame.source(), REFUSED, frame.word(1), digest, engine.rank());
            } else if (step == ASK) {
                parent.creation(digest).start(argument != 0);
            } else {
                parent.creation(digest).join(Frame.high(argument), Frame.low(argument));
            }
            return;
        }
        Creation creation = parent == null ? null : parent.creations.get(digest);
        if (creation == null || creation.isOver()) {
            return;
        }
        if (step == OPENED) {
            creation.opened(frame.source(), argument != 0);
        } else if (step == READY && creation.team != null) {
            creation.succeed();
        } else if (step == REFUSED) {
            creation.abandon((int) argument);
        } else {
            throw frame.malformed("has the step " + step + " out of turn");
        }
    }

    @Override
    public void lost(int lost, boolean died) {
        for (Parent parent : died ? List.copyOf(parents.values()) : List.<Parent>of()) {
            for (Creation creation : List.copyOf(parent.creations.values())) {
                if (!creation.isOver() && parent.members.teamRank(lost) >= 0) {
                    creation.abandon(lost);
                }
            }
        }
    }

    private void post(int target, int step, long parentContext, long digest, long argument) {
        if (!engine.roster().isDead(target)) {
            engine.roster().watch(target);
            engine.peer(target).post(FRAME, step, parentContext, digest, argument);
            engine.peer(target).pushOrBatch();
        }
    }

    private static long digest(int generation, String key) {
        return Encoder.stableHash(generation + " " + key, Codec.of(String.class));
    }

    private final class Parent {
        final Members members;
        final Map<String, KeyState> keyStates = new HashMap<>();
        final Map<Long, Creation> creations = new HashMap<>();

        /** Set if this team is itself a keyed one. */
        @Nullable
        KeyState keyState;

        Parent(Members members) {
            this.members = members;
        }

        Creation creation(long digest) {
            return creations.computeIfAbsent(digest, _ -> new Creation(this, digest));
        }
    }

    /**
     * The state of one key on this rank. Once its team is closed, the generation rises and the key names a new team.
     */
    private static final class KeyState {
        private int generation;
        private @Nullable Creation current;

        Creation creation(Parent parent, String key, boolean spread) {
            if (current == null) {
                current = parent.creation(digest(generation, key));
                current.start(spread);
            }
            return current;
        }

        void end() {
            if (current != null) {
                current.parent.creations.remove(current.digest);
            }
            current = null;
            generation++;
        }
    }

    private final class Creation extends Completion.Plain {
        final Parent parent;
        final long digest;

        @Nullable
        TeamState team;

        @Nullable
        Object handle;

        /** At rank 0, the members that have not yet opened the team. */
        private final BitSet missing = new BitSet();

        private boolean lacksWorker;

        Creation(Parent parent, long digest) {
            this.parent = parent;
            this.digest = digest;
        }

        void start(boolean spread) {
            if (team != null || isOver()) {
                return;
            }
            for (int member : jobRanks()) {
                if (engine.roster().isDead(member)) {
                    abandon(member);
                    return;
                }
            }
            if (parent.members.rank() > 0) {
                tell(0, ASK, spread ? 1 : 0);
            } else {
                propose(spread ? rank.workers().deal() : rank.workers().first());
            }
        }

        private void propose(Worker worker) {
            discard();
            lacksWorker = false;
            try {
                team = open(rank.teams().newContext(), worker);
            } catch (LimitExceededException e) {
                fail(e);
                tellOthers(REFUSED, engine.rank());
                return;
            }
            missing.set(0, parent.members.size());
            tellOthers(OPEN, Frame.pair(worker.number(), team.members().context()));
            opened(engine.rank(), false);
        }

        private TeamState open(int context, Worker worker) {
            Members members = new Members(context, parent.members.rank(), jobRanks());
            worker.countKeyed(members);
            return new TeamState(rank, members, worker);
        }

        private void discard() {
            if (team != null) {
                team.discard();
                team = null;
            }
        }

        void join(int workerNumber, int context) {
            if (isOver()) {
                tell(0, REFUSED, engine.rank());
                return;
            }
            discard();
            Worker worker = rank.workers().open(workerNumber);
            if (worker != null) {
                team = open(context, worker);
            }
            tell(0, OPENED, worker == null ? 1 : 0);
        }

        void opened(int jobRank, boolean withoutWorker) {
            lacksWorker |= withoutWorker;
            missing.clear(parent.members.teamRank(jobRank));
            if (missing.isEmpty() && lacksWorker) {
                propose(rank.workers().first());
            } else if (missing.isEmpty()) {
                tellOthers(READY, 0);
                succeed();
            }
        }

        /**
         * Fails the creation. Other members may already use the team, so it is closed, which they learn of, and not
         * just discarded.
         */
        void abandon(int culprit) {
            if (!isOver()) {
                if (parent.members.rank() == 0) {
                    tellOthers(REFUSED, culprit);
                }
                String need = "a keyed team was being made";
                fail(
                        engine.roster().isLost(culprit)
                                ? engine.roster().lost(culprit, need)
                                : new PeerFailedException(
                                        culprit, "rank " + culprit + " had left or closed its team while " + need));
            }
            if (team != null) {
                team.close();
            }
        }

        private int[] jobRanks() {
            return IntStream.range(0, parent.members.size())
                    .map(parent.members::jobRank)
                    .toArray();
        }

        private void tellOthers(int step, long argument) {
            for (int member = 1; member < parent.members.size(); member++) {
                tell(member, step, argument);
            }
        }

        private void tell(int member, int step, long argument) {
            post(parent.members.jobRank(member), step, parent.members.context(), digest, argument);
        }

        @Override
        public String describe() {
            return "all " + parent.members.size() + " members to open a keyed team";
        }
    }
}
