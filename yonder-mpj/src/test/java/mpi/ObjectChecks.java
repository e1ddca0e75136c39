package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** {@link MPI#OBJECT}, in a JVM whose serial filter refuses {@link Refused}. */
final class ObjectChecks extends Checks {
    record Refused() implements Serializable {}

    @Override
    void run() {
        messages();
        manyBeforeAnyWait();
        failures();
        collectives();
    }

    private void messages() {
        world.Send(new Object[] {"skipped", "a" + rank, null}, 1, 2, MPI.OBJECT, next, 1);
        Status probed = world.Probe(previous, 1);
        assertThat(List.of(probed.count, probed.Get_count(MPI.OBJECT))).containsExactly(2, 2);
        String[] got = {"x", "y", "z", "w"};
        assertThat(world.Recv(got, 0, 2, Datatype.Vector(2, 1, 2, MPI.OBJECT), previous, 1).count)
                .isEqualTo(1);
        assertThat(got).containsExactly("a" + previous, "y", null, "w");

        int[][] rows = {each(100_000, i -> rank + i)};
        world.Sendrecv_replace(rows, 0, 1, MPI.OBJECT, next, 2, previous, 2);
        assertThat(rows[0]).isEqualTo(each(100_000, i -> previous + i));
    }

    /** These take far more room than the credit between two ranks. */
    private void manyBeforeAnyWait() {
        byte[][] got = new byte[300][];
        Request[] requests = new Request[got.length];
        Arrays.setAll(requests, i -> world.Irecv(got, i, 1, MPI.OBJECT, previous, 3));
        for (int i = 0; i < got.length; i++) {
            world.Send(new byte[][] {new byte[i % 10 == 0 ? 200_000 : 15_000 + i]}, 0, 1, MPI.OBJECT, next, 3);
        }
        Request.Waitall(requests);
        assertThat(each(got.length, i -> got[i].length))
                .isEqualTo(each(got.length, i -> i % 10 == 0 ? 200_000 : 15_000 + i));
    }

    private void failures() {
        fails("NotSerializable", () -> world.Send(new Object[] {new Object()}, 0, 1, MPI.OBJECT, next, 4));
        fails("does not fit a buffer of type int[]", () -> world.Send(new int[1], 0, 1, MPI.OBJECT, next, 4));
        String[] kept = {"kept", "too"};
        world.Send(new Object[] {"fine", new Refused()}, 0, 2, MPI.OBJECT, next, 4);
        fails("REJECTED", () -> world.Recv(kept, 0, 2, MPI.OBJECT, previous, 4));
        world.Send(new Object[] {"fine", 1}, 0, 2, MPI.OBJECT, next, 4);
        fails("ArrayStoreException", () -> world.Recv(kept, 0, 2, MPI.OBJECT, previous, 4));
        world.Send(new int[1], 0, 1, MPI.INT, next, 4);
        fails("not sent as MPI.OBJECT", () -> world.Recv(kept, 0, 2, MPI.OBJECT, previous, 4));
        world.Send(kept, 0, 2, MPI.OBJECT, next, 4);
        fails("", () -> world.Recv(kept, 0, 1, MPI.OBJECT, previous, 4));
        assertThat(kept).containsExactly("kept", "too");
    }

    private String[] texts(IntFunction<String> text) {
        return IntStream.range(0, size).mapToObj(text).toArray(String[]::new);
    }

    private void collectives() {
        String[] own = {"r" + rank};
        String[] all = new String[size];
        world.Allgather(own, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
        assertThat(all).isEqualTo(texts(i -> "r" + i));
        String[] one = new String[1];
        world.Scatterv(all, 0, each(size, _ -> 1), each(size, i -> size - 1 - i), MPI.OBJECT, one, 0, 1, MPI.OBJECT, 0);
        world.Gather(one, 0, 1, MPI.OBJECT, rank == 1 ? all : null, 0, 1, MPI.OBJECT, 1);
        world.Bcast(all, 0, size, MPI.OBJECT, 1);
        assertThat(all).isEqualTo(texts(i -> "r" + (size - 1 - i)));
        world.Alltoall(texts(i -> rank + ">" + i), 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
        assertThat(all).isEqualTo(texts(i -> i + ">" + rank));

        Op join = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                        for (int i = 0; i < count; i++) {
                            ((String[]) inOut)[inOutOffset + i] =
                                    ((String[]) in)[inOffset + i] + ((String[]) inOut)[inOutOffset + i];
                        }
                    }
                },
                false);
        world.Scan(own, 0, one, 0, 1, MPI.OBJECT, join);
        assertThat(one).containsExactly(String.join("", texts(i -> i <= rank ? "r" + i : "")));
        world.Reduce(own, 0, rank == 0 ? one : null, 0, 1, MPI.OBJECT, join, 0);
        assertThat(one).containsExactly(String.join("", texts(i -> i <= rank || rank == 0 ? "r" + i : "")));
        world.Reduce_scatter(texts(i -> "" + i), 0, one, 0, each(size, _ -> 1), MPI.OBJECT, join);
        assertThat(one).containsExactly(("" + rank).repeat(size));
        fails("User_function", () -> world.Allreduce(own, 0, one, 0, 1, MPI.OBJECT, MPI.SUM));
    }
}
