package mpi;

import dev.yonder.Team;
import dev.yonder.data.Blocks;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Plans the collectives that move data. A buffer that only the root uses is not looked at elsewhere. */
record Movements(Team team) {
    private static final Blocks NO_BLOCKS = Blocks.packed();

    boolean isRoot(int root) {
        return Checks.index(root, team.size(), MPI.ERR_ROOT, "root") == team.rank();
    }

    private Items all(Object buffer, int count, Datatype type) {
        return Items.of(buffer, Items.checkedCount(count) * team.size(), type);
    }

    private Items own(Object buffer, int count, Datatype type) {
        return Items.at(Buffers.memoryOf(buffer), buffer, Parts.extents((long) team.rank() * count, type), count, type);
    }

    private Parts varying(Object buffer, int[] counts, int[] displacements, Datatype type) {
        return Parts.varying(buffer, counts, displacements, type, team.size());
    }

    private void requireRoot(int root, boolean expected) {
        Checks.require(
                isRoot(root) == expected,
                MPI.ERR_ARG,
                expected ? "this form is for the root only" : "this form is not for the root");
    }

    Plan barrier() {
        return Plan.of(team::barrier, team::barrierAsync, Items.NONE::settle);
    }

    Plan broadcast(Object buffer, int count, Datatype type, int root) {
        Items items = Items.of(buffer, count, type);
        MemorySegment data = isRoot(root) ? items.source() : items.destination();
        return Plan.of(() -> team.broadcast(root, data), () -> team.broadcastAsync(root, data), items::settle);
    }

    Plan gather(Items sent, Object buffer, int count, Datatype type, int root) {
        Items into = isRoot(root) ? all(buffer, count, type) : Items.NONE;
        MemorySegment source = sent.source();
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.gather(root, source, destination),
                () -> team.gatherAsync(root, source, destination),
                into::settle);
    }

    Plan gatherInPlace(Object buffer, int count, Datatype type, int root) {
        return gather(
                isRoot(root) ? own(buffer, count, type) : Items.of(buffer, count, type), buffer, count, type, root);
    }

    Plan gather(Items sent, Object buffer, int[] counts, int[] displacements, Datatype type, int root) {
        return gather(sent, isRoot(root) ? varying(buffer, counts, displacements, type) : null, root);
    }

    Plan gatherInPlace(Object buffer, int[] counts, int[] displacements, Datatype type, int root) {
        requireRoot(root, true);
        Parts into = varying(buffer, counts, displacements, type);
        return gather(into.part(root), into, root);
    }

    Plan contribute(Items sent, int root) {
        requireRoot(root, false);
        return gather(sent, null, root);
    }

    private Plan gather(Items sent, @Nullable Parts into, int root) {
        MemorySegment source = sent.source();
        MemorySegment destination = into == null ? MemorySegment.NULL : into.destination();
        Blocks blocks = into == null ? NO_BLOCKS : into.blocks();
        return Plan.of(
                () -> team.gather(root, source, destination, blocks),
                () -> team.gatherAsync(root, source, destination, blocks),
                into == null ? Items.NONE::settle : into::settle);
    }

    Plan scatter(Object buffer, int count, Datatype type, Items into, int root) {
        MemorySegment source = isRoot(root) ? all(buffer, count, type).source() : MemorySegment.NULL;
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.scatter(root, source, destination),
                () -> team.scatterAsync(root, source, destination),
                into::settle);
    }

    Plan scatterInPlace(Object buffer, int count, Datatype type, int root) {
        Items items = Items.of(buffer, count, type);
        return scatter(buffer, count, type, isRoot(root) ? items.standIn() : items, root);
    }

    Plan scatter(Object buffer, int[] counts, int[] displacements, Datatype type, Items into, int root) {
        return scatter(isRoot(root) ? varying(buffer, counts, displacements, type) : null, into, root);
    }

    Plan scatterInPlace(Object buffer, int[] counts, int[] displacements, Datatype type, int root) {
        requireRoot(root, true);
        Parts sent = varying(buffer, counts, displacements, type);
        return scatter(sent, sent.part(root).standIn(), root);
    }

    Plan takeShare(Items into, int root) {
        requireRoot(root, false);
        return scatter(null, into, root);
    }

    private Plan scatter(@Nullable Parts sent, Items into, int root) {
        MemorySegment source = sent == null ? MemorySegment.NULL : sent.source();
        MemorySegment destination = into.destination();
        Blocks blocks = sent == null ? NO_BLOCKS : sent.blocks();
        return Plan.of(
                () -> team.scatter(root, source, blocks, destination),
                () -> team.scatterAsync(root, source, blocks, destination),
                into::settle);
    }

    Plan allGather(Items sent, Object buffer, int count, Datatype type) {
        Items into = all(buffer, count, type);
        MemorySegment source = sent.source();
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.allGather(source, destination),
                () -> team.allGatherAsync(source, destination),
                into::settle);
    }

    Plan allGatherInPlace(Object buffer, int count, Datatype type) {
        return allGather(own(buffer, count, type), buffer, count, type);
    }

    /** Works in place if nothing is given to send. */
    Plan allGather(@Nullable Items sent, Object buffer, int[] counts, int[] displacements, Datatype type) {
        Parts into = varying(buffer, counts, displacements, type);
        MemorySegment source = (sent == null ? into.part(team.rank()) : sent).source();
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.allGather(source, destination, into.blocks()),
                () -> team.allGatherAsync(source, destination, into.blocks()),
                into::settle);
    }

    Plan allToAll(Object sendBuffer, int sendCount, Datatype sendType, Object buffer, int count, Datatype type) {
        Items into = all(buffer, count, type);
        MemorySegment source = all(sendBuffer, sendCount, sendType).source();
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.allToAll(source, destination), () -> team.allToAllAsync(source, destination), into::settle);
    }

    Plan allToAll(Parts sent, Parts into) {
        MemorySegment source = sent.source();
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.allToAll(source, sent.blocks(), destination, into.blocks()),
                () -> team.allToAllAsync(source, sent.blocks(), destination, into.blocks()),
                into::settle);
    }
}
