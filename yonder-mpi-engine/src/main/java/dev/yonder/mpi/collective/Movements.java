package dev.yonder.mpi.collective;

import dev.yonder.Team;
import dev.yonder.data.Op;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.data.Parts;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that move data. Each waits for its end, or else only starts. An argument that a rank does not use is not
 * looked at. A receiver may name more items than arrive, as it may in Open MPI.
 */
public record Movements(Context context, boolean waits) {
    /** For more ranks than this, a tree is faster than a message for each, even after asking whether the blocks are equal. */
    private static final int MOST_RANKS_WITH_NO_TREE = 16;

    private Direct direct() {
        return new Direct(context, waits);
    }

    public Operation barrier() {
        if (!waits) {
            return Transfer.into(Items.NONE, context.team().barrierAsync());
        }
        context.team().barrier();
        return Transfer.DONE;
    }

    public Operation broadcast(Data data, int root) {
        boolean isRoot = Role.of(context, root) == Role.ROOT;
        if (context.isInter() || !waits) {
            return context.isInter() ? direct().scatter(_ -> data, data, root) : startBroadcast(data, root, isRoot);
        }
        context.channel().broadcasts().run(root, isRoot ? data.items() : data.room());
        return Transfer.DONE;
    }

    /** The team's broadcast cannot start before the length is known, so it serves only where the root would be the bottleneck. */
    private Operation startBroadcast(Data data, int root, boolean isRoot) {
        if (context.peers() <= MOST_RANKS_WITH_NO_TREE) {
            return direct().scatter(_ -> data, isRoot ? null : data, root);
        }
        Items items = data.items();
        return Transfer.into(
                isRoot ? Items.NONE : items,
                context.team().broadcastAsync(root, isRoot ? items.source() : items.destination()));
    }

    /** Tells whether a tree pays, and all ranks name blocks of one size. Collective. */
    private boolean takesTree(Data own, Data first, boolean isRoot) {
        if (!waits || context.isInter() || context.peers() <= MOST_RANKS_WITH_NO_TREE) {
            return false;
        }
        long bytes = own.packedBytes();
        // The largest negative is that of the smallest size.
        long[] bounds = {isRoot && first.packedBytes() != bytes ? Long.MAX_VALUE : bytes, -bytes};
        context.team().allReduce(Op.MAX, bounds);
        return bounds[0] == -bounds[1];
    }

    public Operation gather(Data sent, Data first, int root) {
        boolean isRoot = Role.of(context, root) == Role.ROOT;
        if (!takesTree(sent, first, isRoot)) {
            return direct().gather(sent, first, root);
        }
        Items into = isRoot ? first.times(context.peers()).items() : Items.NONE;
        context.team().gather(root, sent.items().source(), into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** The root's own block is already in its buffer. */
    public Operation gatherInPlace(Data data, int root) {
        return gather(Role.of(context, root) == Role.ROOT && !context.isInter() ? data.part(root) : data, data, root);
    }

    /** Works in place at the root if nothing is given to send. */
    public Operation gatherVarying(@Nullable Data sent, Parts into, int root) {
        requireRootIf(sent == null, root);
        return direct().gather(sent, into, root);
    }

    /** The side of a gather that is not the root's. */
    public Operation contribute(Data sent, int root) {
        refuseRoot(root);
        return direct().gather(sent, Data.NONE, root);
    }

    public Operation scatter(Data first, Data data, int root) {
        boolean isRoot = Role.of(context, root) == Role.ROOT;
        if (!takesTree(data, first, isRoot)) {
            return direct().scatter(first, data, root);
        }
        Items into = data.items();
        MemorySegment source = isRoot ? first.times(context.peers()).items().source() : MemorySegment.NULL;
        context.team().scatter(root, source, into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** The root's own block stays where it is. */
    public Operation scatterInPlace(Data data, int root) {
        return scatter(data, Role.of(context, root) == Role.ROOT && !context.isInter() ? data.part(root) : data, root);
    }

    /** Works in place at the root if there is nothing to receive into. */
    public Operation scatterVarying(Parts sent, @Nullable Data into, int root) {
        requireRootIf(into == null, root);
        return direct().scatter(sent, into, root);
    }

    /** The side of a scatter that is not the root's. */
    public Operation takeShare(Data into, int root) {
        refuseRoot(root);
        return direct().scatter(Data.NONE, into, root);
    }

    private void requireRootIf(boolean inPlace, int root) {
        Checks.require(
                !inPlace || Role.of(context, root) != Role.PEER, ErrorClass.ARG, "this form is for the root only");
    }

    private void refuseRoot(int root) {
        Checks.require(Role.of(context, root) != Role.ROOT, ErrorClass.ARG, "this form is not for the root");
    }

    public Operation allGatherInPlace(Data first) {
        return allGather(own(first), first);
    }

    public Operation allGatherVaryingInPlace(Parts parts) {
        return allGatherVarying(own(parts), parts);
    }

    private Data own(Parts parts) {
        Checks.require(!context.isInter(), ErrorClass.ARG, "an intercommunicator has no collectives in place");
        return parts.part(context.team().rank());
    }

    public Operation allGather(Data sent, Data first) {
        Team team = context.team();
        if (context.isInter()) {
            return direct().allToAll(_ -> sent, first);
        }
        Items into = first.times(team.size()).items();
        Items own = sent.items();
        MemorySegment source = own.bytes() * team.size() == into.bytes() ? own.source() : padded(own, own(first));
        if (!waits) {
            return Transfer.into(into, team.allGatherAsync(source, into.destination()));
        }
        team.allGather(source, into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** Fills a short block up with what the sender has in that block's place, which is what Open MPI's trees pass on. */
    private static MemorySegment padded(Items sent, Data place) {
        Items block = place.items();
        block.requireRoomFor(sent.bytes());
        MemorySegment packed = block.copy();
        sent.pack(packed, 0);
        return packed;
    }

    public Operation allGatherVarying(Data sent, Parts parts) {
        Team team = context.team();
        if (context.isInter()) {
            return direct().allToAll(_ -> sent, parts);
        }
        Landing into = new Landing(parts, team.size());
        Items own = sent.items();
        MemorySegment source = own.bytes() == into.blocks.bytes(team.rank()) ? own.source() : padded(own, own(parts));
        if (!waits) {
            return Transfer.of(List.of(team.allGatherAsync(source, into.memory, into.blocks)), into::settle);
        }
        team.allGather(source, into.memory, into.blocks);
        into.settle();
        return Transfer.DONE;
    }

    public Operation allToAll(Data firstSent, Data first) {
        Team team = context.team();
        if (context.isInter()) {
            return direct().allToAll(firstSent, first);
        }
        Items into = first.times(team.size()).items();
        Items sent = firstSent.times(team.size()).items();
        MemorySegment source = sent.bytes() == into.bytes() ? sent.source() : allPadded(firstSent, first, into.bytes());
        if (!waits) {
            return Transfer.into(into, team.allToAllAsync(source, into.destination()));
        }
        team.allToAll(source, into.destination());
        into.settle();
        return Transfer.DONE;
    }

    private MemorySegment allPadded(Data firstSent, Data first, long bytes) {
        MemorySegment packed = Buffers.scratch(bytes);
        for (int peer = 0; peer < context.peers(); peer++) {
            MemorySegment block = padded(firstSent.part(peer).items(), own(first));
            packed.asSlice(peer * block.byteSize()).copyFrom(block);
        }
        return packed;
    }

    public Operation allToAllVarying(Parts sent, Parts into) {
        return direct().allToAll(sent, into);
    }
}
