package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import mpi.Status;

@SuppressWarnings("ThreadPriorityCheck") // Polling ranks share cores.
final class MessageChecks extends Checks {
    MessageChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        for (int count : new int[] {1, LARGE}) {
            modes(count);
            truncation(count);
            matchedProbes(count);
        }
        wildcards();
        nobody();
        fails(MPI.ERR_RANK, () -> world.send(new int[1], 1, MPI.INT, size, 0));
        fails(MPI.ERR_RANK, () -> world.send(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0));
        fails(MPI.ERR_TAG, () -> world.send(new int[1], 1, MPI.INT, 0, MPI.ANY_TAG));
        fails(MPI.ERR_COUNT, () -> world.send(new int[1], -1, MPI.INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> world.send(new int[1], 2, MPI.INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> world.send(new int[1][1], 1, MPI.INT, 0, 0));
        fails(MPI.ERR_TYPE, () -> world.send(new int[1], 1, MPI.DATATYPE_NULL, 0, 0));
    }

    private int[] data(int from, int count) {
        return each(count, i -> from + i);
    }

    private void delivers(int count, Call send) throws MPIException {
        IntBuffer got = MPI.newIntBuffer(count);
        Request receive = world.iRecv(got, count, MPI.INT, previous, 1);
        world.barrier();
        send.run();
        assertThat(receive.waitStatus().getCount(MPI.INT)).isEqualTo(count);
        holds(got, data(previous, count));
    }

    private void modes(int count) throws MPIException {
        IntBuffer data = ints(data(rank, count));
        delivers(count, () -> world.send(data, count, MPI.INT, next, 1));
        delivers(count, () -> world.sSend(data, count, MPI.INT, next, 1));
        delivers(count, () -> world.rSend(data, count, MPI.INT, next, 1));
        delivers(count, () -> world.irSend(data, count, MPI.INT, next, 1).waitFor());
        Request synchronous = world.isSend(data, count, MPI.INT, next, 1);
        assertThat(synchronous.test()).isFalse();
        world.barrier();
        delivers(count, synchronous::waitFor);
        buffered(data, count);
    }

    private void buffered(IntBuffer data, int count) throws MPIException {
        if (count == LARGE) {
            fails(MPI.ERR_BUFFER, () -> world.bSend(data, count, MPI.INT, next, 1));
        }
        byte[] room = new byte[2 * (count * Integer.BYTES + MPI.BSEND_OVERHEAD)];
        MPI.attachBuffer(room);
        world.bSend(data, count, MPI.INT, next, 1);
        world.ibSend(data, count, MPI.INT, next, 1).waitFor();
        data.put(0, -1);
        if (count == LARGE) {
            fails(MPI.ERR_BUFFER, () -> world.bSend(data, count, MPI.INT, next, 1));
        }
        world.barrier();
        delivers(count, () -> {});
        delivers(count, () -> {});
        assertThat(MPI.detachBuffer()).isSameAs(room);
    }

    /** The long message is consumed, whether its receive comes before or after it, and its sender notices nothing. */
    private void truncation(int count) throws MPIException {
        IntBuffer longer = MPI.newIntBuffer(count + 1);
        IntBuffer got = MPI.newIntBuffer(count + 1);
        Request[] receives = {
            world.iRecv(got, count, MPI.INT, previous, 2), world.iRecv(got, count + 1, MPI.INT, previous, 2)
        };
        world.barrier();
        world.send(longer, count + 1, MPI.INT, next, 2);
        world.send(new int[] {7}, 1, MPI.INT, next, 2);
        fails(MPI.ERR_IN_STATUS, () -> Request.waitAll(receives));
        assertThat(got.get(0)).isEqualTo(7);
        Request[] sends = {
            world.iSend(longer, count + 1, MPI.INT, next, 2), world.iSend(longer, count + 1, MPI.INT, next, 2)
        };
        world.probe(previous, 2);
        fails(MPI.ERR_TRUNCATE, () -> world.recv(got, count, MPI.INT, previous, 2));
        Message message = new Message();
        message.mProbe(previous, 2, world);
        fails(MPI.ERR_TRUNCATE, () -> message.mRecv(got, count, MPI.INT));
        Request.waitAll(sends);
        assertThat(world.iProbe(previous, 2)).isNull();
    }

    private void matchedProbes(int count) throws MPIException {
        Request[] sends = {
            world.iSend(ints(data(1, count)), count, MPI.INT, next, 3),
            world.iSend(ints(data(2, count)), count, MPI.INT, next, 3)
        };
        Message first = new Message();
        Message second = new Message();
        assertThat(first.mProbe(MPI.ANY_SOURCE, 3, world).getCount(MPI.INT)).isEqualTo(count);
        while (second.imProbe(previous, 3, world) == null) {
            Thread.yield();
        }
        IntBuffer got = MPI.newIntBuffer(count);
        assertThat(second.imRecv(got, count, MPI.INT).waitStatus().getSource()).isEqualTo(previous);
        holds(got, data(2, count));
        first.mRecv(got, count, MPI.INT);
        holds(got, data(1, count));
        assertThat(first.isNull() && second.isNull()).isTrue();
        fails(MPI.ERR_REQUEST, () -> first.mRecv(got, count, MPI.INT));
        Request.waitAll(sends);
        world.barrier();
    }

    private void wildcards() throws MPIException {
        for (int tag = 0; tag < 3; tag++) {
            world.send(new int[rank], rank, MPI.INT, 0, tag);
        }
        int[] nextTags = new int[size];
        for (int i = 0; rank == 0 && i < 3 * size; i++) {
            Status seen = world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
            Status got = world.recv(new int[size], size, MPI.INT, seen.getSource(), MPI.ANY_TAG);
            assertThat(List.of(seen.getTag(), got.getTag())).containsOnly(nextTags[got.getSource()]++);
            assertThat(seen.getCount(MPI.INT)).isEqualTo(got.getSource());
        }
        world.barrier();
    }

    private void nobody() throws MPIException {
        IntBuffer untouched = ints(9);
        Message message = new Message();
        world.sSend(untouched, 1, MPI.INT, MPI.PROC_NULL, 0);
        Status probed = message.mProbe(MPI.PROC_NULL, 0, world);
        assertThat(message.isNoProc()).isTrue();
        for (Status status : List.of(
                probed,
                message.mRecv(untouched, 1, MPI.INT),
                world.iProbe(MPI.PROC_NULL, 0),
                world.recv(untouched, 1, MPI.INT, MPI.PROC_NULL, 0),
                world.iRecv(untouched, 1, MPI.INT, MPI.PROC_NULL, 0).waitStatus())) {
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(MPI.INT)))
                    .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
        }
        int[] shifted = {rank};
        world.sendRecvReplace(
                shifted, 1, MPI.INT, next == 0 ? MPI.PROC_NULL : next, 4, rank == 0 ? MPI.PROC_NULL : previous, 4);
        assertThat(shifted).containsExactly(Math.max(0, rank - 1));
    }
}
