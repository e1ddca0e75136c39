package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Each collective in both forms, with a dense type and with one that has gaps, which must stay untouched. */
final class MovementChecks extends Checks {
    private static final int GAP = -1;

    private final int root = size - 1;
    /** Rank r has r items, and the blocks lie in falling order. */
    private final int[] counts = each(size, r -> r);

    private final int[] places = each(size, r -> (size - 1 - r) * size);
    private Datatype type = MPI.INT;
    private int stride = 1;

    MovementChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        all();
        type = spaced();
        stride = 2;
        all();
        mixedTypes();
        boolean[] flags = new boolean[size];
        flags[rank] = rank % 2 == 0;
        world.allGather(flags, 1, MPI.BOOLEAN);
        assertThat(each(size, r -> flags[r] ? 0 : 1)).isEqualTo(each(size, r -> r % 2));
        fails(MPI.ERR_ROOT, () -> world.bcast(flags, 1, MPI.BOOLEAN, size));
    }

    private void all() throws MPIException {
        for (int count : new int[] {0, 2, LARGE}) {
            both(
                    each(count, i -> rank == root ? i : GAP),
                    each(count, i -> i),
                    b -> world.bcast(b, count, type, root),
                    b -> world.iBcast(b, count, type, root));
        }
        gathers();
        scatters();
        exchanges();
    }

    private interface Blocking {
        void run(IntBuffer buffer) throws MPIException;
    }

    private interface Started {
        Request start(IntBuffer buffer) throws MPIException;
    }

    private IntBuffer laid(int[] items) {
        return ints(each(items.length * stride, i -> i % stride == 0 ? items[i / stride] : GAP));
    }

    private void both(int[] before, int[] after, Blocking blocking, Started started) throws MPIException {
        for (Blocking form : List.of(blocking, buffer -> started.start(buffer).waitFor())) {
            IntBuffer buffer = laid(before);
            form.run(buffer);
            holds(buffer, contents(laid(after)));
        }
    }

    private int[] blank(int count) {
        return each(count, _ -> GAP);
    }

    private int[] uneven(IntPredicate filled) {
        return each(
                size * size,
                i -> i % size < size - 1 - i / size && filled.test(size - 1 - i / size) ? size - 1 - i / size : GAP);
    }

    private void gathers() throws MPIException {
        IntBuffer mine = ints(each(size, _ -> rank));
        int[] ranks = each(size, r -> r);
        int[] own = each(size, r -> r == rank ? r : GAP);
        boolean isRoot = rank == root;
        both(
                blank(size),
                isRoot ? ranks : blank(size),
                b -> world.gather(mine, 1, MPI.INT, isRoot ? b : null, 1, type, root),
                b -> world.iGather(mine, 1, MPI.INT, b, 1, type, root));
        both(
                isRoot ? own : new int[] {rank},
                isRoot ? ranks : new int[] {rank},
                b -> world.gather(b, 1, type, root),
                b -> world.iGather(b, 1, type, root));
        both(
                blank(size),
                ranks,
                b -> world.allGather(mine, 1, MPI.INT, b, 1, type),
                b -> world.iAllGather(mine, 1, MPI.INT, b, 1, type));
        both(own, ranks, b -> world.allGather(b, 1, type), b -> world.iAllGather(b, 1, type));
        int[] none = blank(size * size);
        int[] whole = uneven(_ -> true);
        both(
                none,
                isRoot ? whole : none,
                b -> world.gatherv(mine, rank, MPI.INT, b, isRoot ? counts : null, places, type, root),
                b -> world.iGatherv(mine, rank, MPI.INT, b, counts, places, type, root));
        if (isRoot) {
            both(
                    uneven(r -> r == rank),
                    whole,
                    b -> world.gatherv(b, counts, places, type, root),
                    b -> world.iGatherv(b, counts, places, type, root));
        } else {
            both(
                    contents(mine),
                    contents(mine),
                    b -> world.gatherv(b, rank, type, root),
                    b -> world.iGatherv(b, rank, type, root));
        }
        both(
                none,
                whole,
                b -> world.allGatherv(mine, rank, MPI.INT, b, counts, places, type),
                b -> world.iAllGatherv(mine, rank, MPI.INT, b, counts, places, type));
        both(
                uneven(r -> r == rank),
                whole,
                b -> world.allGatherv(b, counts, places, type),
                b -> world.iAllGatherv(b, counts, places, type));
    }

    private void scatters() throws MPIException {
        int[] ranks = each(size, r -> r);
        IntBuffer even = rank == root ? laid(ranks) : null;
        both(
                blank(1),
                new int[] {rank},
                b -> world.scatter(even, 1, type, b, 1, type, root),
                b -> world.iScatter(even, 1, type, b, 1, type, root));
        both(
                rank == root ? ranks : blank(1),
                rank == root ? ranks : new int[] {rank},
                b -> world.scatter(b, 1, type, root),
                b -> world.iScatter(b, 1, type, root));
        int[] whole = uneven(_ -> true);
        int[] share = each(rank, _ -> rank);
        both(
                blank(rank),
                share,
                b -> world.scatterv(laid(whole), counts, places, type, b, rank, type, root),
                b -> world.iScatterv(laid(whole), counts, places, type, b, rank, type, root));
        if (rank == root) {
            both(
                    whole,
                    whole,
                    b -> world.scatterv(b, counts, places, type, root),
                    b -> world.iScatterv(b, counts, places, type, root));
        } else {
            both(
                    blank(rank),
                    share,
                    b -> world.scatterv(b, rank, type, root),
                    b -> world.iScatterv(b, rank, type, root));
        }
    }

    private void exchanges() throws MPIException {
        IntBuffer sent = laid(each(size, to -> 10 * rank + to));
        both(
                blank(size),
                each(size, from -> 10 * from + rank),
                b -> world.allToAll(sent, 1, type, b, 1, type),
                b -> world.iAllToAll(sent, 1, type, b, 1, type));
        IntBuffer mine = laid(each(size, _ -> rank));
        int[] same = each(size, _ -> rank);
        int[] zeros = new int[size];
        both(
                blank(size * size),
                uneven(_ -> true),
                b -> world.allToAllv(mine, same, zeros, type, b, counts, places, type),
                b -> world.iAllToAllv(mine, same, zeros, type, b, counts, places, type));
    }

    private void mixedTypes() throws MPIException {
        int[] ones = each(size, _ -> 1);
        int[] bytes = each(size, r -> r * 2 * Integer.BYTES);
        Datatype[] types = IntStream.range(0, size)
                .mapToObj(r -> r % 2 == 0 ? MPI.INT : type)
                .toArray(Datatype[]::new);
        IntBuffer sent = laid(each(size, to -> 10 * rank + to));
        both(
                blank(size),
                each(size, from -> 10 * from + rank),
                b -> world.allToAllw(sent, ones, bytes, types, b, ones, bytes, types),
                b -> world.iAllToAllw(sent, ones, bytes, types, b, ones, bytes, types));
    }
}
