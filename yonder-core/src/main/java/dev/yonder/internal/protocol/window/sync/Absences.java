package dev.yonder.internal.protocol.window.sync;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Roster;
import dev.yonder.internal.message.Losses;
import dev.yonder.internal.protocol.window.part.Site;
import java.util.BitSet;

/**
 * The members that will do nothing more in a window, since they have died, left the job or closed it. A member that closes
 * tells only those that {@link #watch} it, after its writes are complete. Guarded by the engine lock, except where a method
 * says otherwise.
 */
public final class Absences {
    private final Site site;
    private final Roster roster;
    private final Losses losses;
    private final BitSet watched = new BitSet();
    private final BitSet watchers = new BitSet();
    private final BitSet closed = new BitSet();
    private volatile boolean anyClosed;
    private boolean announced;

    public Absences(Site site) {
        this.site = site;
        this.roster = site.engine().roster();
        this.losses = new Losses(roster, site.members());
    }

    /** Makes sure that this rank hears of a member's absence. */
    void watch(int rank) {
        if (!watched.get(rank) && rank != site.members().rank() && !isAbsent(rank)) {
            watched.set(rank);
            site.peer(rank).post(SyncFrames.WATCH, site.key());
        }
    }

    /** Whether any member may be absent. Needs no lock. */
    boolean arePossible() {
        return anyClosed || losses.any();
    }

    boolean isAbsent(int rank) {
        return closed.get(rank) || roster.isLost(site.members().jobRank(rank));
    }

    /** The exception for a wait that needs an absent member. */
    PeerFailedException failure(int rank, String awaited) {
        int jobRank = site.members().jobRank(rank);
        String need = "rank " + site.engine().rank() + " waited for " + awaited;
        return roster.isLost(jobRank)
                ? roster.lost(jobRank, need)
                : new PeerFailedException(jobRank, "rank " + jobRank + " closed the window while " + need);
    }

    /** Tells the members that watch this rank, now or later, that it has closed the window. */
    public void announceClosing() {
        announced = true;
        watchers.stream().forEach(this::tellClosed);
    }

    void watchedBy(Frame frame) {
        watchers.set(site.sender(frame));
        if (announced) {
            tellClosed(site.sender(frame));
        }
    }

    private void tellClosed(int rank) {
        site.tell(rank, SyncFrames.CLOSED, 0, 0);
    }

    void closedBy(Frame frame) {
        closed.set(site.sender(frame));
        anyClosed = true;
    }
}
