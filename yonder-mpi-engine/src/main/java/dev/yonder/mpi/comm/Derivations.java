package dev.yonder.mpi.comm;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.process.Realm;
import dev.yonder.mpi.topology.Edges;
import dev.yonder.mpi.topology.Grid;
import dev.yonder.mpi.topology.Topology;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The calls that make a communicator from another. They are collective, and give a null one to a rank that is left out. */
public record Derivations(Context parent) {
    /** A duplicate that is under way, and the action that opens it once the requests are over. */
    public record Duplicate(Context context, List<Request<Team>> requests, Runnable open) {}

    private Context part(@Nullable Topology topology, int colour, int key) {
        if (colour < 0) {
            parent.team().abstainFromSplit();
            return parent.child(topology, null, null);
        }
        return parent.child(topology, parent.team().split(colour, key), null);
    }

    private Context firstRanks(Topology topology, int count) {
        return part(topology, placeAmong(count) == Ranks.UNDEFINED ? Ranks.UNDEFINED : 0, 0);
    }

    /** Gives the caller's rank in a topology of so many nodes, or {@link Ranks#UNDEFINED}. Local. */
    public int placeAmong(int nodes) {
        return parent.team().rank() < nodes ? parent.team().rank() : Ranks.UNDEFINED;
    }

    public Context duplicate() {
        Team all = parent.team().duplicate();
        return parent.child(
                parent.topology(), all, parent.isInter() ? parent.ownGroup().duplicate() : null);
    }

    public Duplicate startDuplicate() {
        Realm realm = parent.realm();
        Context copy = parent.child(parent.topology());
        Request<Team> all = parent.team().duplicateAsync();
        Request<Team> own = parent.isInter() ? parent.ownGroup().duplicateAsync() : null;
        return new Duplicate(
                copy,
                own == null ? List.of(all) : List.of(all, own),
                () -> copy.open(realm, all.await(), own == null ? null : own.await()));
    }

    public Context split(int colour, int key) {
        Checks.require(colour >= 0 || colour == Ranks.UNDEFINED, ErrorClass.ARG, "a colour cannot be", colour);
        return part(null, colour, key);
    }

    /** Ranks may pass different groups if those share no member. */
    public Context of(Processes group) {
        int[] ranks = group.ranksIn(parent.group());
        int own = group.ownRank();
        return part(null, own == Ranks.UNDEFINED ? Ranks.UNDEFINED : ranks[0], own);
    }

    /** Is collective over the group only. */
    public Context of(Processes group, int tag) {
        Checks.require(tag >= 0, ErrorClass.TAG, "a tag cannot be", tag);
        int[] ranks = group.ranksIn(parent.group());
        return parent.child(
                null, group.ownRank() == Ranks.UNDEFINED ? null : parent.team().subTeam(tag, ranks), null);
    }

    public Context grid(int[] sizes, boolean[] periodic) {
        Grid grid = new Grid(sizes, periodic, parent.team().size());
        return firstRanks(grid, grid.size());
    }

    /** Cuts a grid into grids of the axes that remain. */
    public Context subGrid(Grid grid, boolean[] kept) {
        return part(grid.keeping(kept), grid.corner(parent.team().rank(), kept), 0);
    }

    public Context graph(int[] ends, int[] edges) {
        return firstRanks(new Topology.Graph(ends, edges, parent.team().size()), ends.length);
    }

    public Context distributedGraph(Function<Edges, Topology> edges) {
        return part(edges.apply(new Edges(parent.team())), 0, 0);
    }

    /** Joins the two groups of an intercommunicator, with a high one last. */
    public Context merged(boolean high) {
        return part(null, 0, high ? 1 : 0);
    }
}
