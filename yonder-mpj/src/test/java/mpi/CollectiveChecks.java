package mpi;

import static org.assertj.core.api.Assertions.assertThat;

/** Collectives on primitives, as programs for MPJ Express call them. */
final class CollectiveChecks extends Checks {
    private final int last = size - 1;

    @Override
    void run() {
        movements();
        reductions();
    }

    private void movements() {
        int[] data = {-1, rank, rank};
        world.Bcast(data, 1, 2, MPI.INT, last);
        assertThat(data).containsExactly(-1, last, last);

        // Programs scatter from and gather into the array that holds their own block.
        int[] all = each(2 * size, i -> rank == last ? i : -1);
        world.Scatter(all, 0, 2, MPI.INT, all, 0, 2, MPI.INT, last);
        assertThat(all).startsWith(2 * rank, 2 * rank + 1);
        world.Gather(all, 0, 2, MPI.INT, all, 0, 2, MPI.INT, last);
        if (rank == last) {
            assertThat(all).isEqualTo(each(2 * size, i -> i));
        }

        int[] ones = each(size, _ -> 1);
        int[] backwards = each(size, i -> last - i);
        int[] reversed = each(size + 1, i -> i == 0 ? 0 : size - i);
        int[] got = new int[size + 1];
        world.Allgatherv(new int[] {7, rank}, 1, 1, MPI.INT, got, 1, ones, backwards, MPI.INT);
        assertThat(got).isEqualTo(reversed);
        int[] mine = new int[1];
        world.Scatterv(rank == 0 ? got : null, 1, ones, backwards, MPI.INT, mine, 0, 1, MPI.INT, 0);
        got = new int[size + 1];
        world.Gatherv(mine, 0, 1, MPI.INT, rank == 0 ? got : null, 1, ones, backwards, MPI.INT, 0);
        assertThat(got).isEqualTo(rank == 0 ? reversed : new int[size + 1]);
        world.Alltoall(each(size, i -> 10 * rank + i), 0, 1, MPI.INT, got, 1, 1, MPI.INT);
        assertThat(got).endsWith(each(size, i -> 10 * i + rank));
        world.Alltoallv(got, 1, ones, backwards, MPI.INT, got, 1, ones, each(size, i -> i), MPI.INT);
        assertThat(got).endsWith(each(size, i -> 10 * (last - rank) + i));
        boolean[] flags = new boolean[size];
        world.Allgather(new boolean[] {rank == 1}, 0, 1, MPI.BOOLEAN, flags, 0, 1, MPI.BOOLEAN);
        assertThat(each(size, i -> flags[i] ? 1 : 0)).isEqualTo(each(size, i -> i == 1 ? 1 : 0));
    }

    private void reductions() {
        double[] sum = {0, rank};
        world.Allreduce(sum, 1, sum, 0, 1, MPI.DOUBLE, MPI.SUM);
        assertThat(sum).containsExactly(size * last / 2.0, rank);
        byte[] largest = new byte[1];
        world.Allreduce(new byte[] {(byte) (rank == 0 ? 100 : 200)}, 0, largest, 0, 1, MPI.BYTE, MPI.MAX);
        assertThat(largest).as("bytes are signed in this dialect").containsExactly(100);
        boolean[] any = new boolean[2];
        world.Allreduce(new boolean[] {rank == last}, 0, any, 1, 1, MPI.BOOLEAN, MPI.LOR);
        assertThat(any).containsExactly(false, true);

        double[] best = new double[4];
        world.Allreduce(new double[] {rank, rank, 5, last - rank}, 0, best, 0, 2, MPI.DOUBLE2, MPI.MAXLOC);
        assertThat(best).containsExactly(last, last, 5, 0);
        int[] least = new int[2];
        world.Reduce(new int[] {-rank, rank}, 0, least, 0, 1, MPI.INT2, MPI.MINLOC, 0);
        assertThat(least).isEqualTo(rank == 0 ? new int[] {-last, last} : new int[2]);

        Op first = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                        System.arraycopy(in, inOffset, inOut, inOutOffset, count);
                    }
                },
                false);
        long[] scanned = new long[1];
        world.Scan(new long[] {rank + 40}, 0, scanned, 0, 1, MPI.LONG, first);
        assertThat(scanned).containsExactly(40);
        int[] share = new int[1];
        world.Reduce_scatter(each(size, i -> i), 0, share, 0, each(size, _ -> 1), MPI.INT, MPI.SUM);
        assertThat(share).containsExactly(rank * size);
    }
}
