package dev.yonder.internal.protocol.window.sync;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.window.access.TargetTable;
import dev.yonder.internal.protocol.window.part.WindowContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * MPI's general active-target synchronisation: post, start, complete and wait. POST and COMPLETE notices are counted
 * for each member, since one for a later epoch can arrive early. The engine lock guards the state, and callers do not
 * hold it.
 */
public final class ActiveTargetSync {
    private final TargetTable targetTable;
    private final WindowContext context;
    private final Engine engine;
    private final DepartedMembers departed;
    private final Side access = new Side("the post of rank %d, in Window.start");
    private final Side exposure = new Side("the complete of rank %d, in Window.awaitComplete");

    public ActiveTargetSync(TargetTable targetTable, DepartedMembers departed) {
        this.departed = departed;
        this.targetTable = targetTable;
        this.context = targetTable.context();
        this.engine = context.engine();
    }

    public void post(int[] origins) {
        int[] group = checked(origins, "Window.post");
        engine.run(() -> {
            exposure.open(group, "post was called twice, with no awaitComplete between");
            for (int rank : group) {
                context.tell(rank, SyncFrames.POST, 0, 0);
            }
        });
    }

    public void start(int[] targets) {
        HandlerThread.refuse("Window.start");
        int[] group = checked(targets, "Window.start");
        Notices posts = engine.locked(() -> access.open(group, "start was called twice, with no complete between"));
        try {
            engine.waiting().result(posts);
        } catch (RuntimeException | Error e) {
            engine.run(() -> access.end(posts, false));
            throw e;
        }
    }

    public void complete() {
        HandlerThread.refuse("Window.complete");
        int[] group = engine.locked(() -> {
            Notices posts = access.current("complete without start: no access epoch is open");
            if (!posts.isOver()) {
                throw new IllegalStateException("complete was called while start still waits for " + posts.describe());
            }
            access.end(posts, true);
            return posts.group;
        });
        targetTable.flushMapped();
        Attempts attempts = new Attempts();
        for (int rank : group) {
            attempts.run(() -> announceComplete(rank));
        }
        attempts.run(() -> targetTable.origin().flush(group));
        attempts.throwFirstFailure();
    }

    private void announceComplete(int rank) {
        targetTable.check(rank, "Window.complete");
        if (targetTable.isDirect(rank)) {
            engine.run(() -> context.tell(rank, SyncFrames.COMPLETE, 0, 0));
        } else {
            targetTable.origin().sendBehindAccesses(rank, SyncFrames.COMPLETE, 0);
        }
    }

    public void awaitComplete() {
        HandlerThread.refuse("Window.awaitComplete");
        Notices completes = completes("awaitComplete");
        engine.waiting().await(completes);
        endExposure(completes);
    }

    public boolean testComplete() {
        Notices completes = completes("testComplete");
        boolean over = engine.waiting().test(completes);
        if (over) {
            endExposure(completes);
        }
        return over;
    }

    private Notices completes(String call) {
        return engine.locked(() -> exposure.current(call + " without post: no exposure epoch is open"));
    }

    private void endExposure(Notices completes) {
        engine.run(() -> exposure.end(completes, true));
        completes.checkSucceeded();
    }

    private int[] checked(int[] ranks, String call) {
        targetTable.checkOpen();
        int[] group = ranks.clone();
        Arrays.sort(group);
        for (int i = 0; i < group.length; i++) {
            targetTable.check(group[i], call);
            if (i > 0 && group[i] == group[i - 1]) {
                throw new IllegalArgumentException("rank " + group[i] + " is in the group twice");
            }
        }
        return group;
    }

    void posted(Frame frame) {
        access.hear(context.sender(frame));
    }

    void completed(Frame frame) {
        exposure.hear(context.sender(frame));
    }

    /**
     * Fails the epochs that wait for a departed member, and all epochs if the window is closed. Under the engine lock.
     */
    public void review() {
        access.review();
        exposure.review();
    }

    /** Throws if targets are left waiting for this rank's complete. Under the engine lock. */
    public void checkCompleted() {
        Notices posts = access.epoch;
        if (posts != null && posts.isOver() && posts.failure() == null) {
            throw new IllegalStateException("start without complete: rank " + engine.rank()
                    + " closed a window during its access epoch on ranks " + Arrays.toString(posts.group));
        }
    }

    /** The notices of one kind that have arrived, and the open epoch that wants them. */
    private final class Side {
        private final String awaited;
        private final Map<Integer, Integer> unused = new HashMap<>();
        private @Nullable Notices epoch;

        Side(String awaited) {
            this.awaited = awaited;
        }

        Notices open(int[] group, String ifOpen) {
            targetTable.checkOpen();
            if (epoch != null) {
                throw new IllegalStateException(ifOpen);
            }
            Notices notices = new Notices(this, group);
            epoch = notices;
            for (int rank : group) {
                departed.watch(rank);
            }
            notices.review();
            return notices;
        }

        Notices current(String ifNone) {
            targetTable.checkOpen();
            if (epoch == null) {
                throw new IllegalStateException(ifNone);
            }
            return epoch;
        }

        void end(Notices notices, boolean usesNotices) {
            if (notices.equals(epoch)) {
                epoch = null;
                for (int i = 0; usesNotices && i < notices.group.length; i++) {
                    unused.merge(notices.group[i], -1, Integer::sum);
                }
            }
        }

        void hear(int rank) {
            unused.merge(rank, 1, Integer::sum);
            review();
        }

        boolean lacks(int rank) {
            return unused.getOrDefault(rank, 0) <= 0;
        }

        void review() {
            if (epoch != null && !epoch.isOver()) {
                epoch.review();
            }
        }
    }

    /** The wait for one notice from each rank of a group. */
    private final class Notices extends Completion.Plain {
        private final Side side;
        private final int[] group;

        /** The index of the first rank whose notice is missing. */
        private int next;

        Notices(Side side, int[] group) {
            this.side = side;
            this.group = group;
        }

        void review() {
            while (next < group.length && !side.lacks(group[next])) {
                next++;
            }
            if (next == group.length) {
                succeed();
            } else if (targetTable.isClosed()) {
                fail(context.closed());
            }
            for (int i = next; departed.anyPossible() && i < group.length; i++) {
                if (side.lacks(group[i]) && departed.hasDeparted(group[i])) {
                    fail(departed.failure(group[i], notice(i)));
                }
            }
        }

        private String notice(int index) {
            return side.awaited.formatted(group[index]);
        }

        @Override
        public String describe() {
            return next < group.length ? notice(next) : "an epoch whose notices have arrived";
        }

        @Override
        public int teamContext() {
            return context.members().context();
        }

        @Override
        public int awaitedRank() {
            return next < group.length ? context.members().jobRank(group[next]) : NOBODY;
        }
    }
}
