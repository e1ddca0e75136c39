package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.List;
import mpjbuf.BufferFactory;

/** Messages of primitives, with offsets, statuses, requests and datatypes. */
final class MessageChecks extends Checks {
    @Override
    void run() {
        offsetsAndStatuses();
        requests();
        datatypes();
        packing();
        fails("MPI.INT does not fit a buffer of type long[]", () -> world.Send(new long[1], 0, 1, MPI.INT, next, 0));
        fails("bytes 4 to 12 of a buffer that has 8", () -> world.Send(new int[2], 1, 2, MPI.INT, next, 0));
        fails("no rank 99", () -> world.Send(new int[1], 0, 1, MPI.INT, 99, 0));
        assertThat(world.Recv(null, 0, 1, MPI.INT, MPI.PROC_NULL, 0).source).isEqualTo(MPI.PROC_NULL);
    }

    private static List<Integer> fields(Status status) {
        return List.of(status.source, status.tag, status.count, status.numEls);
    }

    private void offsetsAndStatuses() {
        world.Send(new int[] {9, rank, 1, 2, 3}, 1, 4, MPI.INT, next, -7);
        world.Send(new char[] {'a', 'b', 'c'}, 0, 3, MPI.CHAR, next, Integer.MAX_VALUE);
        assertThat(fields(world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG))).containsExactly(previous, -7, 4, 4);
        int[] got = new int[6];
        Status status = world.Recv(got, 2, 100, Datatype.Contiguous(2, MPI.INT), previous, -7);
        assertThat(got).containsExactly(0, 0, previous, 1, 2, 3);
        assertThat(fields(status)).containsExactly(previous, -7, 2, 4);
        assertThat(status.Get_count(Datatype.Contiguous(3, MPI.INT))).isEqualTo(MPI.UNDEFINED);
        assertThat(fields(world.Probe(previous, MPI.ANY_TAG))).containsExactly(previous, Integer.MAX_VALUE, 3, 3);
        fails("", () -> world.Recv(new char[2], 0, 2, MPI.CHAR, previous, MPI.ANY_TAG));

        // A probe must not guess between messages that differ only in their type.
        world.Send(new int[2], 0, 2, MPI.INT, next, 5);
        world.Send(new double[1], 0, 1, MPI.DOUBLE, next, 5);
        world.Barrier();
        assertThat(world.Probe(previous, 5).count).isEqualTo(MPI.UNDEFINED);
        assertThat(world.Recv(new int[2], 0, 2, MPI.INT, previous, 5).count).isEqualTo(2);
        assertThat(world.Recv(new double[2], 0, 2, MPI.DOUBLE, previous, 5).count)
                .isEqualTo(1);

        int[] ring = each(20_000, i -> rank + i);
        world.Sendrecv_replace(ring, 0, ring.length, MPI.INT, next, 1, previous, 1);
        assertThat(ring).isEqualTo(each(ring.length, i -> previous + i));
    }

    private void requests() {
        boolean[] sent = new boolean[3];
        boolean[] got = {true, false, false};
        Intracomm freed = (Intracomm) world.clone();
        Prequest[] both = {
            freed.Send_init(sent, 1, 2, MPI.BOOLEAN, next, 2), freed.Recv_init(got, 1, 2, MPI.BOOLEAN, previous, 2)
        };
        freed.Free();
        assertThatThrownBy(() -> freed.Isend(sent, 0, 1, MPI.BOOLEAN, next, 2)).hasMessageContaining("freed");
        assertThatThrownBy(() -> freed.Recv_init(got, 0, 1, MPI.BOOLEAN, previous, 2))
                .hasMessageContaining("freed");
        for (boolean value : new boolean[] {true, false}) {
            sent[2] = value;
            Prequest.Startall(both);
            assertThat(Request.Waitall(both)[1].count).isEqualTo(2);
            assertThat(got).containsExactly(true, false, value);
        }
        Request[] two = {
            world.Irecv(new long[1], 0, 1, MPI.LONG, previous, 3), world.Irecv(got, 0, 1, MPI.BOOLEAN, previous, 4)
        };
        assertThat(Request.Testany(two)).isNull();
        world.Barrier();
        MPI.Buffer_attach(new byte[1]);
        MPI.Buffer_attach(ByteBuffer.allocate(1 + MPI.BSEND_OVERHEAD));
        world.Bsend(sent, 0, 1, MPI.BOOLEAN, next, 4);
        MPI.Buffer_detach();
        assertThat(Request.Waitany(two).index).isEqualTo(1);
        assertThat(List.of(got[0], two[1].Is_null())).containsExactly(false, true);
        two[0].Cancel();
        assertThat(two[0].Wait().Test_cancelled()).isTrue();
        assertThat(Request.Waitany(two).index).isEqualTo(MPI.UNDEFINED);
        assertThat(Request.Testany(two)).isNull();
        assertThat(Request.Testsome(two)).isEmpty();
    }

    private void datatypes() {
        Datatype column = Datatype.Vector(3, 1, 2, MPI.INT);
        Datatype marked =
                Datatype.Struct(new int[] {1, 2, 1}, new int[] {-1, 0, 4}, new Datatype[] {MPI.LB, MPI.INT, MPI.UB});
        assertThat(List.of(
                        column.Size(),
                        column.Extent(),
                        Datatype.Hvector(2, 1, 3, MPI.INT2).Extent()))
                .containsExactly(3, 5, 5);
        assertThat(List.of(marked.Lb(), marked.Ub(), marked.Size())).containsExactly(-1, 4, 2);
        assertThat(List.of(MPI.UB.Extent(), MPI.UB.Size())).containsOnly(0);
        assertThat(selects(Datatype.Struct(new int[0], new int[0], new Datatype[0]), 0, 9))
                .isEmpty();
        assertThat(selects(column, 1, 1)).containsExactly(1, 3, 5);
        assertThat(selects(marked, 0, 2)).containsExactly(0, 1, 5, 6);
        int[] ones = {1, 1};
        Datatype inner = Datatype.Struct(ones, new int[] {0, 4}, new Datatype[] {MPI.INT, MPI.UB});
        Datatype outer = Datatype.Struct(ones, new int[] {0, 2}, new Datatype[] {MPI.INT, inner});
        assertThat(selects(outer, 0, 2)).containsExactly(0, 2, 6, 8);
        assertThat(selects(Datatype.Vector(3, 1, -2, MPI.INT), 9, 1)).containsExactly(9, 7, 5);
        assertThat(selects(Datatype.Hindexed(new int[] {1, 1}, new int[] {3, 0}, MPI.INT2), 0, 1))
                .containsExactly(3, 4, 0, 1);
        assertThat(selects(Datatype.Indexed(new int[] {1, 1}, new int[] {3, 0}, MPI.INT2), 0, 1))
                .containsExactly(6, 7, 0, 1);
        fails(
                "one base type",
                () -> Datatype.Struct(new int[] {1, 1}, new int[] {0, 1}, new Datatype[] {MPI.INT, MPI.LONG}));
    }

    private static int[] selects(Datatype type, int offset, int count) {
        int[] got = new int[count * type.Size()];
        MPI.COMM_SELF.Sendrecv(each(10, i -> i), offset, count, type, 0, 0, got, 0, got.length, MPI.INT, 0, 0);
        return got;
    }

    private void packing() {
        mpjbuf.Buffer out = new mpjbuf.Buffer(BufferFactory.create(500), MPI.SEND_OVERHEAD, 500);
        int end = world.Pack(new int[] {0, rank}, 1, 1, MPI.INT, out, 0);
        assertThat(end).isEqualTo(world.Pack_size(1, MPI.INT));
        end = world.Pack(new String[] {"from " + rank}, 0, 1, MPI.OBJECT, out, end);
        byte[] in = new byte[500];
        world.Sendrecv(out, 0, end, MPI.PACKED, next, 6, in, 0, in.length, MPI.PACKED, previous, 6);
        int[] number = new int[1];
        String[] text = new String[1];
        assertThat(world.Unpack(in, world.Unpack(in, 0, number, 0, 1, MPI.INT), text, 0, 1, MPI.OBJECT))
                .isEqualTo(end);
        assertThat(number[0] + " " + text[0]).isEqualTo(previous + " from " + previous);
    }
}
