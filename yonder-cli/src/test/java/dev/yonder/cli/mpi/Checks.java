package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** What the areas' checks share. They run on every rank, with errors returned. */
abstract class Checks {
    interface Call {
        void run() throws MPIException;
    }

    static final int RMA_RANGE = 68;
    static final int RMA_ATTACH = 69;
    static final int RMA_FLAVOR = 70;
    /** So many ints go by rendezvous. */
    static final int LARGE = 70_000;

    final Intracomm world = MPI.COMM_WORLD;
    final int rank;
    final int size;
    final int next;
    final int previous;

    Checks() throws MPIException {
        rank = world.getRank();
        size = world.getSize();
        next = (rank + 1) % size;
        previous = (rank + size - 1) % size;
    }

    abstract void run() throws Exception;

    static void fails(int errorClass, Call call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MPIException.class,
                        e -> assertThat(e.getErrorClass()).as("%s", e).isEqualTo(errorClass));
    }

    static IntBuffer ints(int... values) {
        return MPI.newIntBuffer(values.length).put(values);
    }

    static int[] contents(IntBuffer buffer) {
        return each(buffer.capacity(), buffer::get);
    }

    static void holds(IntBuffer buffer, int... expected) {
        assertThat(contents(buffer)).isEqualTo(expected);
    }

    static int[] each(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }

    static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    /** One int in the room of two. */
    static Datatype spaced() throws MPIException {
        return committed(Datatype.createResized(MPI.INT, 0, 2 * Integer.BYTES));
    }
}
