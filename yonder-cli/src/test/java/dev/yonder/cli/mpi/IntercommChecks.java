package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** Intercommunicators between the even and the odd ranks, whose groups differ in size if the job's is odd. */
final class IntercommChecks extends Checks {
    private final int side = rank % 2;
    private final int own = rank / 2;
    private final int[] remote = each((size + side) / 2, peer -> 2 * peer + 1 - side);

    IntercommChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        assertThat(Intercomm.getParent().isNull()).isTrue();
        fails(MPI.ERR_ARG, () -> MPI.COMM_SELF.createIntercomm(returning(MPI.COMM_SELF.dup()), 0, 0, 0));
        if (size == 1) {
            return;
        }
        Intracomm local = world.split(side, 0);
        Intercomm inter = world.createIntercomm(local, 0, 1 - side, 7);
        groups(inter, local);
        Intercomm copy = inter.iDup();
        copy.getRequest().waitFor();
        assertThat(Comm.compare(inter, copy)).isEqualTo(MPI.CONGRUENT);
        for (Intercomm each : List.of(inter, copy, inter.dup())) {
            messages(each);
            rooted(each, 0);
            rooted(each, 1);
            unrooted(each);
            each.free();
        }
    }

    private static Comm returning(Comm comm) throws MPIException {
        comm.setErrhandler(MPI.ERRORS_RETURN);
        return comm;
    }

    private void groups(Intercomm inter, Intracomm local) throws MPIException {
        assertThat(List.of(inter.isInter(), local.isInter())).containsExactly(true, false);
        assertThat(List.of(inter.getRank(), inter.getSize(), inter.getRemoteSize()))
                .containsExactly(own, local.getSize(), remote.length);
        assertThat(Group.translateRanks(inter.getRemoteGroup(), each(remote.length, i -> i), world.getGroup()))
                .isEqualTo(remote);
        assertThat(Group.compare(inter.getGroup(), local.getGroup())).isEqualTo(MPI.IDENT);
        assertThat(Comm.compare(inter, local)).isEqualTo(MPI.UNEQUAL);
        assertThat(inter.merge(side == 0).getRank()).isEqualTo(side == 0 ? remote.length + own : own);
        assertThat(inter.merge(true).getRank()).isEqualTo(side == 0 ? own : remote.length + own);
        fails(MPI.ERR_RANK, () -> inter.send(new int[1], 1, MPI.INT, remote.length, 0));
        fails(MPI.ERR_ARG, () -> inter.allGather(new int[size], 1, MPI.INT));
        fails(MPI.ERR_COMM, () -> new Win(ints(0), 1, 1, MPI.INFO_NULL, inter));
    }

    private void messages(Intercomm inter) throws MPIException {
        for (int peer = 0; peer < remote.length; peer++) {
            inter.iSend(ints(rank), 1, MPI.INT, peer, 3).free();
        }
        for (int i = 0; i < remote.length; i++) {
            IntBuffer got = ints(-1);
            int source = inter.probe(MPI.ANY_SOURCE, 3).getSource();
            assertThat(inter.iRecv(got, 1, MPI.INT, source, 3).waitStatus().getSource())
                    .isEqualTo(source);
            holds(got, remote[source]);
        }
        inter.barrier();
    }

    /** The root is the first rank of one side. */
    private void rooted(Intercomm inter, int rootSide) throws MPIException {
        boolean isRoot = rank == rootSide;
        int root = side != rootSide ? 0 : isRoot ? MPI.ROOT : MPI.PROC_NULL;
        IntBuffer one = ints(rank);
        inter.bcast(one, 1, MPI.INT, root);
        holds(one, side == rootSide ? rank : rootSide);

        int[] all = new int[remote.length];
        inter.gather(isRoot ? null : new int[] {rank}, 1, MPI.INT, isRoot ? all : null, 1, MPI.INT, root);
        assertThat(all).isEqualTo(isRoot ? remote : new int[remote.length]);
        one.put(0, -1);
        inter.iScatter(ints(all), 1, MPI.INT, one, 1, MPI.INT, root).waitFor();
        holds(one, side == rootSide ? -1 : rank);

        IntBuffer sums = ints(-1, -1);
        inter.reduce(ints(rank), sums, 1, MPI.INT, MPI.SUM, root);
        inter.iReduce(ints(rank + 1), MPI.slice(sums, 1), 1, MPI.INT, MPI.SUM, root)
                .waitFor();
        int sum = IntStream.of(remote).sum();
        holds(sums, isRoot ? sum : -1, isRoot ? sum + remote.length : -1);
    }

    private void unrooted(Intercomm inter) throws MPIException {
        int sum = IntStream.of(remote).sum();
        IntBuffer all = MPI.newIntBuffer(remote.length);
        inter.allGather(ints(rank), 1, MPI.INT, all, 1, MPI.INT);
        holds(all, remote);
        inter.iAllToAll(ints(each(remote.length, peer -> 100 * peer + rank)), 1, MPI.INT, all, 1, MPI.INT)
                .waitFor();
        holds(all, each(remote.length, peer -> 100 * own + remote[peer]));
        int[] backwards = each(remote.length, peer -> remote.length - 1 - peer);
        inter.allGatherv(ints(rank), 1, MPI.INT, all, each(remote.length, _ -> 1), backwards, MPI.INT);
        holds(all, each(remote.length, peer -> remote[backwards[peer]]));

        IntBuffer total = ints(0);
        Request reducing = inter.iAllReduce(ints(rank), total, 1, MPI.INT, MPI.SUM);
        // Both groups have as many items, which each cuts up among its own ranks.
        int items = inter.getSize() * remote.length;
        IntBuffer share = MPI.newIntBuffer(remote.length);
        inter.reduceScatterBlock(ints(each(items, i -> i * rank)), share, remote.length, MPI.INT, MPI.SUM);
        holds(share, each(remote.length, i -> (own * remote.length + i) * sum));
        reducing.waitFor();
        holds(total, sum);
    }
}
