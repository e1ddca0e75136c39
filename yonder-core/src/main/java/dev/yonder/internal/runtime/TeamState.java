package dev.yonder.internal.runtime;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.active.ActiveMessages;
import dev.yonder.internal.protocol.active.HandlerEndpoint;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.tagged.TaggedMessages;
import dev.yonder.internal.protocol.team.CloseTracker;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.protocol.window.WindowSpec;
import dev.yonder.internal.protocol.window.WindowState;
import dev.yonder.internal.runtime.failure.ShrinkNotices;
import dev.yonder.internal.runtime.worker.Worker;
import dev.yonder.internal.settings.Setting;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One rank's state for one team: its members, its tagged messages and its collectives. */
public final class TeamState {
    /** The serial number of the team itself, among the objects that its members close. */
    private static final int OWN_SERIAL = 0;

    private final Rank rank;
    private final Members members;
    private final Worker worker;
    private final TaggedMessages tagged;
    private final Collectives collectives;
    private final AtomicBoolean closed = new AtomicBoolean();
    /**
     * Counts the users of the team's collectives: its own handle, and its open windows and mailboxes. Guarded by the
     * engine lock.
     */
    private int users = 1;

    TeamState(Rank rank, Members members, Worker worker) {
        this.rank = rank;
        this.members = members;
        this.worker = worker;
        this.tagged = worker.open(members);
        this.collectives = rank.collectiveFrames().open(members, false);
        rank.teams().keyed.opened(members);
        rank.engine().lock();
        try {
            withShrinkNotices(notices -> notices.open(members));
            rank.closeTracker().open(CloseTracker.key(members, OWN_SERIAL));
        } finally {
            rank.engine().unlock();
        }
    }

    public Rank rank() {
        return rank;
    }

    public Members members() {
        return members;
    }

    /** The worker of the team's tagged messages. All its other traffic goes through the rank's first worker. */
    public Worker worker() {
        return worker;
    }

    /** Acts on the notices of each worker on which a thread may wait for a member of this team. */
    void withShrinkNotices(Consumer<ShrinkNotices> action) {
        Worker first = rank.workers().first();
        for (Worker used : worker.equals(first) ? List.of(first) : List.of(first, worker)) {
            used.engine().lock();
            try {
                action.accept(used.shrinkNotices());
            } finally {
                used.engine().unlock();
            }
        }
    }

    public TaggedMessages tagged() {
        return tagged;
    }

    /** The collectives of a team that is open. */
    public Collectives collectives() {
        if (closed.get()) {
            throw new IllegalStateException("the team is closed");
        }
        return collectives;
    }

    public void quiesce() {
        rank.quiescence().await(collectives(), Collective.QUIESCE);
    }

    /** Adds a handler on every member or on none. Collective. */
    public HandlerEndpoint register(String name, HandlerEndpoint.Body body) {
        collectives().lock(Collective.REGISTER);
        rank.closeTracker().countMaking(1);
        try {
            HandlerEndpoint endpoint =
                    new HandlerEndpoint(members, CloseTracker.key(members, collectives.nextSerial()), name, body);
            if (!collectives.allSame(Collective.REGISTER, name.hashCode())) {
                throw new CollectiveMismatchException("rank " + rank.engine().rank() + " registers the active message '"
                        + name + "' where another rank registers one of another name");
            }
            boolean added = rank.activeMessages().add(endpoint);
            long fullRank = findFullRank(endpoint, added);
            if (fullRank < 0) {
                return endpoint;
            }
            if (added) {
                rank.activeMessages().discard(endpoint);
            }
            throw new LimitExceededException(
                    "rank " + fullRank + " cannot register '" + name + "': it has as many active" + " messages as "
                            + rank.engine().settings().describe(Setting.HANDLERS) + " allows, or "
                            + ActiveMessages.MOST_CLOSED + " closed ones that no quiesce has freed");
        } finally {
            rank.closeTracker().countMaking(-1);
            collectives.unlock();
        }
    }

    private long findFullRank(HandlerEndpoint endpoint, boolean added) {
        try {
            return collectives.allReduce(
                    Collective.REGISTER,
                    Op.MAX,
                    DataType.LONG,
                    added ? -1 : rank.engine().rank());
        } catch (RuntimeException | Error e) {
            if (added) {
                // Other members may have got past this step, so the handler serves them until they have closed it too.
                rank.activeMessages().close(endpoint);
            }
            throw e;
        }
    }

    /** Makes a window, which keeps the team's collectives working until it is closed. Collective. */
    public WindowState createWindow(WindowSpec spec) {
        Collectives open = collectives();
        retain();
        try {
            return rank.windows().create(open, spec, this::release);
        } catch (RuntimeException | Error e) {
            release();
            throw e;
        }
    }

    /** Keeps the team's collectives working, also after it is closed, until {@link #release}. */
    public void retain() {
        rank.engine().run(() -> users++);
    }

    public void release() {
        Engine engine = rank.engine();
        engine.run(() -> {
            if (--users == 0 && engine.isRunning()) {
                collectives.close(this::awaitOthers);
            }
        });
    }

    private void awaitOthers() {
        if (rank.engine().isRunning()) {
            long key = CloseTracker.key(members, OWN_SERIAL);
            withShrinkNotices(notices -> notices.forget(members));
            rank.closeTracker()
                    .close(members, key, () -> rank.collectiveFrames().forget(members));
        }
    }

    /** Forgets a team that no member has used. */
    void discard() {
        rank.engine().run(() -> {
            rank.teams().keyed.closed(members);
            worker.close(members);
            withShrinkNotices(notices -> notices.forget(members));
            rank.closeTracker().discard(CloseTracker.key(members, OWN_SERIAL));
            rank.collectiveFrames().forget(members);
        });
    }

    /** Closes this rank's handle, with no wait. */
    public void close() {
        if (closed.compareAndSet(false, true) && rank.engine().isRunning()) {
            rank.engine().run(() -> {
                rank.teams().keyed.closed(members);
                worker.close(members);
            });
            release();
        }
    }
}
