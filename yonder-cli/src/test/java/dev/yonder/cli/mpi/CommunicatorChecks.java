package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

final class CommunicatorChecks extends Checks {
    private final Group all = world.getGroup();

    CommunicatorChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        groups();
        splits();
        creations();
        duplicates();
        fails(MPI.ERR_COMM, world::free);
        assertThat(MPI.COMM_SELF.getSize()).isOne();
    }

    private int[] members(Group group) throws MPIException {
        return Group.translateRanks(group, each(group.getSize(), i -> i), all);
    }

    private int[] members(Comm comm) throws MPIException {
        int[] members = new int[comm.getSize()];
        comm.allGather(new int[] {rank}, 1, MPI.INT, members, 1, MPI.INT);
        assertThat(members(comm.getGroup())).isEqualTo(members);
        comm.free();
        return members;
    }

    private void groups() throws MPIException {
        Group even = all.rangeIncl(new int[][] {{0, size - 1, 2}});
        Group odd = all.rangeExcl(new int[][] {{0, size - 1, 2}});
        Group reversed = all.rangeIncl(new int[][] {{size - 1, 0, -1}});
        assertThat(members(odd)).isEqualTo(each(size / 2, i -> 2 * i + 1));
        assertThat(even.getRank()).isEqualTo(rank % 2 == 0 ? rank / 2 : MPI.UNDEFINED);
        assertThat(members(Group.union(odd, all)))
                .isEqualTo(IntStream.concat(IntStream.of(members(odd)), IntStream.of(members(even)))
                        .toArray());
        assertThat(members(Group.intersection(reversed, odd))).isEqualTo(each(size / 2, i -> 2 * (size / 2 - i) - 1));
        assertThat(Group.compare(Group.difference(all, odd), even)).isEqualTo(MPI.IDENT);
        assertThat(Group.compare(all, reversed)).isEqualTo(size == 1 ? MPI.IDENT : MPI.SIMILAR);
        assertThat(Group.compare(all, all.excl(new int[] {0}))).isEqualTo(MPI.UNEQUAL);
        assertThat(Group.compare(all.incl(new int[0]), MPI.GROUP_EMPTY)).isEqualTo(MPI.IDENT);
        assertThat(Group.translateRanks(all, new int[] {0, MPI.PROC_NULL}, odd))
                .containsExactly(MPI.UNDEFINED, MPI.PROC_NULL);

        fails(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {{0, Integer.MAX_VALUE, 1}}));
        fails(MPI.ERR_ARG, () -> all.rangeIncl(new int[][] {{0, 0, 0}}));
        odd.free();
        fails(MPI.ERR_GROUP, odd::getSize);
    }

    private void splits() throws MPIException {
        assertThat(members(world.split(rank % 2, -rank)))
                .isEqualTo(IntStream.range(0, size)
                        .map(r -> size - 1 - r)
                        .filter(r -> r % 2 == rank % 2)
                        .toArray());
        Comm rest = world.split(rank == 0 ? MPI.UNDEFINED : 7, 0);
        assertThat(rest.isNull()).isEqualTo(rank == 0);
        if (rank > 0) {
            assertThat(members(rest)).isEqualTo(each(size - 1, r -> r + 1));
        }
        assertThat(members(world.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL)))
                .contains(rank)
                .isSorted();
        assertThat(world.splitType(MPI.UNDEFINED, 0, MPI.INFO_NULL).isNull()).isTrue();
    }

    private void creations() throws MPIException {
        int[] chosen = IntStream.range(0, size)
                .map(r -> size - 1 - r)
                .filter(r -> r % 2 == 0)
                .toArray();
        Comm created = world.create(all.incl(chosen));
        assertThat(created.isNull()).isEqualTo(rank % 2 == 1);
        if (rank % 2 == 0) {
            assertThat(members(created)).isEqualTo(chosen);
            assertThat(members(world.createGroup(all.incl(chosen), 3))).isEqualTo(chosen);
        }
        assertThat(world.createGroup(MPI.GROUP_EMPTY, 0).isNull()).isTrue();
    }

    private void duplicates() throws MPIException {
        // Rank 1 comes to its iDup only after rank 0 has returned from its own.
        if (rank == 1) {
            world.recv(null, 0, MPI.INT, 0, 0);
        }
        Intracomm copy = world.iDup();
        if (rank == 0 && size > 1) {
            world.send(null, 0, MPI.INT, 1, 0);
        }
        assertThat(Request.waitAny(new Request[] {copy.getRequest()})).isZero();
        assertThat(List.of(Comm.compare(world, world), Comm.compare(world, copy)))
                .containsExactly(MPI.IDENT, MPI.CONGRUENT);
        assertThat(copy.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        copy.send(null, 0, MPI.INT, next, 0);
        copy.probe(previous, 0);
        assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        copy.recv(null, 0, MPI.INT, previous, 0);
        assertThat(members(copy.clone())).isEqualTo(members(copy));
    }
}
