package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** Groups, topologies and intercommunicators, on three ranks. */
final class GroupChecks extends Checks {
    @Override
    void run() {
        Group outer = world.group.Incl(new int[] {2, 0});
        assertThat(outer.Rank()).isEqualTo(new int[] {1, MPI.UNDEFINED, 0}[rank]);
        assertThat(Group.Compare(outer, world.Group().Excl(new int[] {1}))).isEqualTo(MPI.SIMILAR);
        assertThat(Group.Translate_ranks(world.group, new int[] {0, 1}, outer)).containsExactly(1, MPI.UNDEFINED);
        assertThat(world.Create(outer) == null).isEqualTo(rank == 1);
        assertThat(Comm.Compare(world, (Comm) world.clone())).isEqualTo(MPI.CONGRUENT);
        topologies();

        Intracomm local = world.Split(rank == 1 ? 0 : MPI.UNDEFINED, 0);
        Intercomm inter = world.Create_intercomm(local, 0, rank == 1 ? 0 : 1, 9);
        assertThat(List.of(inter.Size(), inter.Remote_size())).isEqualTo(rank == 1 ? List.of(1, 2) : List.of(2, 1));
        if (rank == 2) {
            inter.Send(new String[] {"across"}, 0, 1, MPI.OBJECT, 0, 0);
        } else if (rank == 1) {
            String[] got = new String[1];
            assertThat(inter.Probe(1, 0).count).isEqualTo(1);
            assertThat(inter.Recv(got, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 0).source)
                    .isEqualTo(1);
            assertThat(got).containsExactly("across");
        }
        assertThat(inter.Merge(rank != 1).Rank()).isEqualTo(new int[] {1, 0, 2}[rank]);
        inter.Free();
        assertThat(inter.Is_null()).isTrue();
    }

    private void topologies() {
        int[] dims = new int[2];
        Cartcomm.Dims_create(size, dims);
        Cartcomm grid = world.Create_cart(dims, new boolean[2], false);
        assertThat(grid.Get().coords).containsExactly(rank, 0);
        assertThat(grid.Shift(0, 1).rank_dest).isEqualTo(rank == 2 ? MPI.PROC_NULL : rank + 1);
        assertThat(grid.Sub(new boolean[] {false, true}).Size()).isEqualTo(1);
        Graphcomm pair = world.Create_graph(new int[] {1, 2}, new int[] {1, 0}, false);
        assertThat(pair == null).isEqualTo(rank == 2);
        if (pair != null) {
            assertThat(pair.Neighbours(rank)).containsExactly(1 - rank);
            assertThat(List.of(pair.Topo_test(), grid.Topo_test(), world.Topo_test()))
                    .containsExactly(MPI.GRAPH, MPI.CART, MPI.UNDEFINED);
        }
    }
}
