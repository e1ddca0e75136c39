package mpi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What the areas' checks share. They run on every rank. */
abstract class Checks {
    final Intracomm world = MPI.COMM_WORLD;
    final int rank = world.Rank();
    final int size = world.Size();
    final int next = (rank + 1) % size;
    final int previous = (rank + size - 1) % size;

    abstract void run();

    static void fails(String explanation, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOf(MPIException.class).hasMessageContaining(explanation);
    }

    static int[] each(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }
}
