package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Call.UNUSED;

import dev.yonder.data.Blocks;
import dev.yonder.internal.protocol.collective.Call.Pattern;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of a team's collectives that only move data, and builds their {@link Call}. Null blocks mean
 * blocks of equal size.
 */
public final class MovementCalls {
    private final Collectives team;
    private final Members members;
    private final int self;
    private final int size;

    MovementCalls(Collectives team, Members members) {
        this.team = team;
        this.members = members;
        this.self = members.rank();
        this.size = members.size();
    }

    public Call broadcast(int root, MemorySegment data) {
        return broadcast(Collective.BROADCAST, root, data);
    }

    Call broadcastOnHost(Collective kind, MemorySegment data) {
        return team.newCall()
                .begin(kind, Pattern.BROADCAST_ON_HOST, kind.signature(), data.byteSize())
                .on(UNUSED, data, data.byteSize(), 0);
    }

    Call broadcast(Collective kind, int root, MemorySegment data) {
        return rooted(kind, Pattern.BROADCAST, root, data.byteSize())
                .on(self == root ? data : UNUSED, self == root ? UNUSED : data, data.byteSize(), 0);
    }

    public Call gather(int root, MemorySegment mine, MemorySegment all, @Nullable Blocks blocks) {
        Collective kind = blocks == null ? Collective.GATHER : Collective.GATHER_BLOCKS;
        Call call = rooted(kind, Pattern.GATHER, root, blocks == null ? mine.byteSize() : 0);
        if (self != root) {
            call.in.repeat(mine.byteSize(), size);
            return call.on(mine, UNUSED, mine.byteSize(), 0);
        }
        call.in.divideDestination(all, blocks, size);
        call.in.checkOwn("source", mine, self);
        return call.on(mine, all, mine.byteSize(), call.in.offset(self));
    }

    public Call scatter(int root, MemorySegment all, @Nullable Blocks blocks, MemorySegment mine) {
        Collective kind = blocks == null ? Collective.SCATTER : Collective.SCATTER_BLOCKS;
        Call call = rooted(kind, Pattern.SCATTER, root, blocks == null ? mine.byteSize() : 0);
        if (self != root) {
            return call.on(UNUSED, mine, mine.byteSize(), 0);
        }
        call.out.divideSource(all, blocks, size);
        call.out.checkOwn("destination", mine, self);
        return call.on(all, mine, mine.byteSize(), -call.out.offset(self));
    }

    public Call allGather(MemorySegment mine, MemorySegment all, @Nullable Blocks blocks) {
        return allGather(blocks == null ? Collective.ALL_GATHER : Collective.ALL_GATHER_BLOCKS, mine, all, blocks);
    }

    Call allGather(Collective kind, MemorySegment mine, MemorySegment all, @Nullable Blocks blocks) {
        Call call = team.newCall();
        call.in.divideDestination(all, blocks, size);
        call.in.checkOwn("source", mine, self);
        return call.begin(kind, Pattern.ALL_GATHER, kind.signature(), call.in.extent())
                .on(mine, all, mine.byteSize(), call.in.offset(self));
    }

    public Call allToAll(
            MemorySegment outgoing, @Nullable Blocks outBlocks, MemorySegment incoming, @Nullable Blocks inBlocks) {
        Call call = team.newCall();
        call.out.divideSource(outgoing, outBlocks, size);
        call.in.divideDestination(incoming, inBlocks, size);
        long own = call.out.bytes(self);
        if (own != call.in.bytes(self)) {
            throw new IllegalArgumentException("block " + self + " has " + own + " bytes in the source, but "
                    + call.in.bytes(self) + " in the destination");
        }
        boolean equal = outBlocks == null && inBlocks == null;
        Collective kind = equal ? Collective.ALL_TO_ALL : Collective.ALL_TO_ALL_BLOCKS;
        return call.begin(kind, Pattern.ALL_TO_ALL, kind.signature(), equal ? own : 0)
                .on(outgoing, incoming, own, equal ? 0 : Call.NEVER_IN_PLACE);
    }

    private Call rooted(Collective kind, Pattern pattern, int root, long extent) {
        members.jobRank(root);
        Call call = team.newCall().begin(kind, pattern, kind.signature(null, null, root), extent);
        call.root = root;
        return call;
    }
}
