package dev.yonder.mpi.comm;

import dev.yonder.Team;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.ErrorMode;
import dev.yonder.mpi.process.Likeness;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Realm;
import dev.yonder.mpi.process.Session;
import dev.yonder.mpi.topology.Topology;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The teams and the error mode behind a communicator; a window or a file has one for its error mode alone. MPI lets calls that
 * are under way outlive a communicator's {@code free}, so the teams close with the last of their users.
 *
 * <p>The team of an intercommunicator has both groups, one after the other. The <em>peers</em> are the ranks that messages
 * name: the other group there, and else all.
 */
public final class Context {
    private final AtomicInteger users = new AtomicInteger(1);
    private volatile ErrorMode errorMode = ErrorMode.FATAL;
    private final @Nullable Topology topology;
    private @Nullable Realm realm;
    private @Nullable Team team;
    /** The caller's group of an intercommunicator. */
    private @Nullable Team ownGroup;

    private @Nullable Channel channel;
    private int firstPeer;
    private int peers;
    private boolean permanent;
    private boolean isNull;

    /** Makes a context that has no team until it is opened. */
    public Context() {
        this(null);
    }

    private Context(@Nullable Topology topology) {
        this.topology = topology;
    }

    /** Makes the context of a null communicator. */
    public static Context ofNull() {
        Context context = new Context();
        context.isNull = true;
        return context;
    }

    /** Opens the context of a predefined communicator. */
    public void openForGood(Realm newRealm, Team newTeam) {
        open(newRealm, newTeam, null);
        permanent = true;
    }

    void open(Realm newRealm, Team newTeam, @Nullable Team newOwnGroup) {
        realm = newRealm;
        newRealm.retain();
        team = newTeam;
        ownGroup = newOwnGroup;
        channel = new Channel(newTeam);
        peers = newTeam.size() - (newOwnGroup == null ? 0 : newOwnGroup.size());
        firstPeer = newOwnGroup != null && newOwnGroup.rank() == newTeam.rank() ? newOwnGroup.size() : 0;
    }

    /** Makes a context with this one's error mode, which has no team until it is opened. */
    Context child(@Nullable Topology childTopology) {
        Context child = new Context(childTopology);
        child.errorMode = errorMode;
        return child;
    }

    /** Makes the context of a team of this one's job, or a null one. */
    Context child(@Nullable Topology childTopology, @Nullable Team childTeam, @Nullable Team childGroup) {
        Context child = child(childTopology);
        child.isNull = childTeam == null;
        if (childTeam != null) {
            child.open(realm(), childTeam, childGroup);
        }
        return child;
    }

    /** Gives the team, for a call that the program begins now. */
    public Team team() {
        Checks.require(!isNull, ErrorClass.COMM, "the communicator is null or was freed");
        return heldTeam();
    }

    /** Refuses a call that the program begins now, as {@link #team} does, and gives this context. */
    public Context checked() {
        team();
        return this;
    }

    /** Gives the team, for a call that has {@linkplain #retain retained} it. */
    public Team heldTeam() {
        Session.current();
        return Checks.present(team, ErrorClass.COMM, "the communicator cannot be used until its request is complete");
    }

    /** Gives the team of the caller's group, which is the whole team unless this is an intercommunicator. */
    public Team ownGroup() {
        Team all = team();
        return ownGroup == null ? all : ownGroup;
    }

    public boolean isOpen() {
        return team != null;
    }

    public boolean isInter() {
        return ownGroup != null;
    }

    public boolean isNull() {
        return isNull;
    }

    public int peers() {
        return peers;
    }

    /** Gives the rank in the team of peer 0. */
    public int firstPeer() {
        return firstPeer;
    }

    public Realm realm() {
        team();
        return Objects.requireNonNull(realm);
    }

    public Channel channel() {
        team();
        return Objects.requireNonNull(channel);
    }

    public @Nullable Topology topology() {
        return topology;
    }

    public Processes group() {
        return realm().processesOf(ownGroup(), 0, ownGroup().size());
    }

    public Processes peerGroup() {
        return realm().processesOf(team(), firstPeer, peers);
    }

    public Likeness compare(Context other) {
        Likeness own = group().compare(other.group());
        if (equals(other)) {
            return Likeness.IDENTICAL;
        }
        return Collections.max(List.of(Likeness.CONGRUENT, own, peerGroup().compare(other.peerGroup())));
    }

    public ErrorMode errorMode() {
        return errorMode;
    }

    public void setErrorMode(ErrorMode mode) {
        errorMode = mode;
    }

    /** Makes the communicator null, with no wait. Calls that are under way on it go on. */
    public void free() {
        team();
        Checks.require(!permanent, ErrorClass.COMM, "a predefined communicator cannot be freed");
        isNull = true;
        release();
    }

    public void retain() {
        if (!permanent) {
            users.incrementAndGet();
        }
    }

    public void release() {
        if (!permanent && users.decrementAndGet() == 0) {
            Stream.of(team, ownGroup).filter(Objects::nonNull).forEach(Team::close);
            if (realm != null) {
                realm.release();
            }
        }
    }
}
