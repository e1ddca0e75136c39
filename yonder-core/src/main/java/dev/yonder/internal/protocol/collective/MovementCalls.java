package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Blocks;
import dev.yonder.internal.protocol.collective.Call.Pattern;
import dev.yonder.internal.protocol.team.Members;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of a team's collectives that only move data, and completes a {@link Call} that has its buffers. Null
 * blocks mean blocks of equal size.
 */
public final class MovementCalls {
    private final Members members;
    private final int self;
    private final int size;

    MovementCalls(Members members) {
        this.members = members;
        this.self = members.rank();
        this.size = members.size();
    }

    /** The data is the root's source, and the destination of the others. */
    public Call broadcast(Call call, int root) {
        return broadcast(call, Collective.BROADCAST, root);
    }

    Call broadcastOnHost(Call call, Collective kind) {
        long bytes = call.destination.bytes();
        return call.begin(kind, Pattern.BROADCAST_ON_HOST, kind.signature(), bytes)
                .sized(bytes, 0);
    }

    Call broadcast(Call call, Collective kind, int root) {
        long bytes = (self == root ? call.source : call.destination).bytes();
        (self == root ? call.destination : call.source).clear();
        return rooted(call, kind, Pattern.BROADCAST, root, bytes).sized(bytes, 0);
    }

    public Call gather(Call call, int root, @Nullable Blocks blocks) {
        Collective kind = blocks == null ? Collective.GATHER : Collective.GATHER_BLOCKS;
        long own = call.source.bytes();
        rooted(call, kind, Pattern.GATHER, root, blocks == null ? own : 0);
        if (self != root) {
            call.destination.clear();
            call.in.repeat(own, size);
            return call.sized(own, 0);
        }
        call.in.divideDestination(call.destination, blocks, size);
        call.in.checkOwn("source", call.source, self);
        return call.sized(own, call.in.offset(self));
    }

    public Call scatter(Call call, int root, @Nullable Blocks blocks) {
        Collective kind = blocks == null ? Collective.SCATTER : Collective.SCATTER_BLOCKS;
        long own = call.destination.bytes();
        rooted(call, kind, Pattern.SCATTER, root, blocks == null ? own : 0);
        if (self != root) {
            call.source.clear();
            return call.sized(own, 0);
        }
        call.out.divideSource(call.source, blocks, size);
        call.out.checkOwn("destination", call.destination, self);
        return call.sized(own, -call.out.offset(self));
    }

    public Call allGather(Call call, @Nullable Blocks blocks) {
        return allGather(call, blocks == null ? Collective.ALL_GATHER : Collective.ALL_GATHER_BLOCKS, blocks);
    }

    Call allGather(Call call, Collective kind, @Nullable Blocks blocks) {
        call.in.divideDestination(call.destination, blocks, size);
        call.in.checkOwn("source", call.source, self);
        return call.begin(kind, Pattern.ALL_GATHER, kind.signature(), call.in.extent())
                .sized(call.source.bytes(), call.in.offset(self));
    }

    public Call allToAll(Call call, @Nullable Blocks outBlocks, @Nullable Blocks inBlocks) {
        call.out.divideSource(call.source, outBlocks, size);
        call.in.divideDestination(call.destination, inBlocks, size);
        long own = call.out.bytes(self);
        if (own != call.in.bytes(self)) {
            throw new IllegalArgumentException("block " + self + " has " + own + " bytes in the source, but "
                    + call.in.bytes(self) + " in the destination");
        }
        boolean equal = outBlocks == null && inBlocks == null;
        Collective kind = equal ? Collective.ALL_TO_ALL : Collective.ALL_TO_ALL_BLOCKS;
        return call.begin(kind, Pattern.ALL_TO_ALL, kind.signature(), equal ? own : 0)
                .sized(own, equal ? 0 : Call.NEVER_IN_PLACE);
    }

    private Call rooted(Call call, Collective kind, Pattern pattern, int root, long extent) {
        members.jobRank(root);
        call.root = root;
        return call.begin(kind, pattern, kind.signature(null, null, root), extent);
    }
}
