package dev.yonder.internal.protocol.team;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Roster;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A non-blocking barrier that detects when every member of a team has closed an object, such as a window or a handler.
 * CLOSED_BELOW goes up a binary tree of the members, and CLOSED_EVERYWHERE comes down it.
 *
 * <p>A death breaks the tree. Each survivor that has closed then sends REPORT to the lowest survivor, which sends
 * REPORT to all, and sends CLOSED_EVERYWHERE once all have reported. A rank that does not know the object answers
 * CLOSED_EVERYWHERE: either it has had that news already, or the object's creation failed on every member. Guarded by
 * the engine lock.
 */
public final class CloseTracker {
    private static final int CLOSED_BELOW = FrameTable.MESSAGE;
    private static final int CLOSED_EVERYWHERE = FrameTable.MESSAGE + 1;

    private static final int REPORT = FrameTable.MESSAGE + 14;

    private final Engine engine;
    private final Map<Long, Closing> closings = new HashMap<>();

    /** The keys of the objects that this rank has made and not closed. */
    private final Set<Long> open = new HashSet<>();

    private final AtomicInteger making = new AtomicInteger();

    public CloseTracker(Engine engine) {
        this.engine = engine;
        engine.frames().register(CLOSED_BELOW, frame -> {
            Closing closing = closing(frame.word(0));
            closing.childrenClosed++;
            closing.passUp();
        });
        engine.frames()
                .register(CLOSED_EVERYWHERE, frame -> closing(frame.word(0)).passDown());
        AfterDeath afterDeath = new AfterDeath();
        engine.frames().register(REPORT, afterDeath);
        engine.roster().listen(afterDeath);
        engine.onInspection(afterDeath);
    }

    /**
     * Counts the calls in progress that may {@link #open} an object. While there is one, an unknown key may still
     * become known, and so is not answered as closed. Needs no lock.
     */
    public void countMaking(int change) {
        making.addAndGet(change);
    }

    public void open(long key) {
        open.add(key);
    }

    /** Forgets an object that no member has used. */
    public void discard(long key) {
        open.remove(key);
    }

    /** The number that names a team's object in frames, given the serial number that its members agreed on. */
    public static long key(Members members, int serial) {
        return Frame.pair(members.context(), serial);
    }

    /** Says that this rank has closed an object. The action runs when all have. Both under the engine lock. */
    public void close(Members members, long key, Runnable whenAllHave) {
        Closing closing = closing(key);
        open.remove(key);
        closing.own = new Own(members, whenAllHave);
        closing.passUp();
        closing.report();
    }

    private Closing closing(long key) {
        return closings.computeIfAbsent(key, Closing::new);
    }

    private final class AfterDeath implements FrameTable.Handler, Roster.Listener, Runnable {
        @Override
        public void handle(Frame report) {
            Closing closing = closing(report.word(0));
            closing.reported.set(report.source());
            closing.review();
        }

        @Override
        public void lost(int rank, boolean died) {
            if (died) {
                List.copyOf(closings.values()).forEach(Closing::report);
            }
        }

        /** Runs as a periodic check. */
        @Override
        public void run() {
            if (!closings.isEmpty() && engine.roster().dead().length > 0) {
                List.copyOf(closings.values()).forEach(Closing::review);
            }
        }
    }

    private record Own(Members members, Runnable whenAllHave) {
        int firstChild() {
            return 2 * members.rank() + 1;
        }

        int children() {
            return Math.clamp(members.size() - firstChild(), 0, 2);
        }
    }

    private final class Closing {
        private final long key;
        private final BitSet reported = new BitSet();
        private int coordinator = -1;
        private int childrenClosed;
        private @Nullable Own own;

        Closing(long key) {
            this.key = key;
        }

        void passUp() {
            if (own == null || childrenClosed < own.children()) {
                return;
            }
            Members members = own.members();
            if (members.rank() == 0) {
                passDown();
            } else {
                tell(members.jobRank((members.rank() - 1) / 2), CLOSED_BELOW);
            }
        }

        /** Reports to the lowest survivor, if a member has died and that one has not been told. */
        void report() {
            Own closed = own;
            if (closed == null
                    || !closings.containsKey(key)
                    || closed.members().firstDead(engine.roster().membership()) < 0) {
                return;
            }
            int lowest = survivors(closed.members()).findFirst().orElseThrow();
            if (lowest != coordinator) {
                coordinator = lowest;
                survivors(closed.members())
                        .filter(rank -> rank != engine.rank() && (rank == lowest || lowest == engine.rank()))
                        .forEach(rank -> tell(rank, REPORT));
            }
            review();
        }

        private IntStream survivors(Members members) {
            return IntStream.range(0, members.size())
                    .map(members::jobRank)
                    .filter(rank -> !engine.roster().isDead(rank));
        }

        void review() {
            if (own == null
                    ? !open.contains(key) && making.get() == 0
                    : coordinator >= 0
                            && survivors(own.members()).allMatch(rank -> rank == engine.rank() || reported.get(rank))) {
                passDown();
            }
        }

        void passDown() {
            if (closings.remove(key) == null) {
                return;
            }
            for (int rank = reported.nextSetBit(0); rank >= 0; rank = reported.nextSetBit(rank + 1)) {
                tell(rank, CLOSED_EVERYWHERE);
            }
            if (own != null) {
                for (int i = 0; i < own.children(); i++) {
                    tell(own.members().jobRank(own.firstChild() + i), CLOSED_EVERYWHERE);
                }
                own.whenAllHave().run();
            }
        }

        private void tell(int rank, int type) {
            if (!engine.isFinishing()) {
                engine.peer(rank).post(type, key);
                engine.peer(rank).pushOrBatch();
            }
        }
    }
}
