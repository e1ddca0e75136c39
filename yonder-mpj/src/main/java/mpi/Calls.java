package mpi;

import dev.yonder.mpi.error.Misuse;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the engine's failures into {@link MPIException}s. It stands apart, since the JIT inlines no method of an exception. */
final class Calls {
    private Calls() {}

    static MPIException explain(RuntimeException failure) {
        return failure instanceof MPIException known
                ? known
                : new MPIException(failure.getMessage(), Misuse.of(failure).getCause());
    }

    static <T extends @Nullable Object> T call(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    static void run(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }
}
