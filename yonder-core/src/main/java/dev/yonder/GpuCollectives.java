package dev.yonder;

import dev.yonder.data.Blocks;
import dev.yonder.data.Reduction;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.collective.Call;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.gpu.GpuRegion;
import dev.yonder.internal.protocol.gpu.StagedCollective;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Builds the staged form of each collective, which says which GPU buffers this member reads and which blocks it writes.
 * Null blocks mean blocks of equal size.
 */
record GpuCollectives(Engine engine, Collectives team) {
    StagedCollective broadcast(int root, GpuBuffer data) {
        return isRoot(root)
                ? staged(data.region, null, null, (from, _) -> team.movements().broadcast(team.on(from, from), root))
                : staged(null, data.region, null, (_, into) -> team.movements().broadcast(team.on(into, into), root));
    }

    StagedCollective reduce(int root, Reduction reduction, GpuBuffer source, @Nullable GpuBuffer destination) {
        return staged(
                source.region,
                atRoot(root, destination),
                null,
                (from, into) -> team.reductions().reduce(team.on(from, into), root, reduction));
    }

    StagedCollective allReduce(Reduction reduction, GpuBuffer source, GpuBuffer destination) {
        return staged(
                source.region,
                destination.region,
                null,
                (from, into) -> team.reductions().allReduce(team.on(from, into), reduction));
    }

    StagedCollective scan(Reduction reduction, GpuBuffer source, GpuBuffer destination) {
        return staged(
                source.region,
                destination.region,
                null,
                (from, into) -> team.reductions().scan(team.on(from, into), reduction));
    }

    StagedCollective exclusiveScan(Reduction reduction, GpuBuffer source, GpuBuffer destination) {
        Blocks written = team.members().rank() == 0 ? Blocks.packed() : null;
        return staged(
                source.region,
                destination.region,
                written,
                (from, into) -> team.reductions().exclusiveScan(team.on(from, into), reduction));
    }

    StagedCollective reduceScatter(
            Reduction reduction, GpuBuffer source, @Nullable Blocks blocks, GpuBuffer destination) {
        return staged(
                source.region,
                destination.region,
                null,
                (from, into) -> team.reductions().reduceScatter(team.on(from, into), reduction, blocks));
    }

    StagedCollective gather(int root, GpuBuffer source, @Nullable GpuBuffer destination, @Nullable Blocks blocks) {
        return staged(
                source.region,
                atRoot(root, destination),
                blocks,
                (from, into) -> team.movements().gather(team.on(from, into), root, blocks));
    }

    StagedCollective allGather(GpuBuffer source, GpuBuffer destination, @Nullable Blocks blocks) {
        return staged(
                source.region,
                destination.region,
                blocks,
                (from, into) -> team.movements().allGather(team.on(from, into), blocks));
    }

    StagedCollective scatter(int root, @Nullable GpuBuffer source, @Nullable Blocks blocks, GpuBuffer destination) {
        return staged(
                atRoot(root, source),
                destination.region,
                null,
                (from, into) -> team.movements().scatter(team.on(from, into), root, blocks));
    }

    StagedCollective allToAll(GpuBuffer source, @Nullable Blocks out, GpuBuffer destination, @Nullable Blocks in) {
        return staged(
                source.region,
                destination.region,
                in,
                (from, into) -> team.movements().allToAll(team.on(from, into), out, in));
    }

    private boolean isRoot(int root) {
        return team.members().rank() == root;
    }

    private @Nullable GpuRegion atRoot(int root, @Nullable GpuBuffer buffer) {
        return isRoot(root) ? Objects.requireNonNull(buffer, "the root's buffer").region : null;
    }

    private StagedCollective staged(
            @Nullable GpuRegion source,
            @Nullable GpuRegion destination,
            @Nullable Blocks written,
            BiFunction<MemorySegment, MemorySegment, Call> onHost) {
        return new StagedCollective(engine, team, source, destination, written, onHost);
    }
}
