package mpi;

import java.util.List;
import java.util.function.Supplier;

/**
 * A collective whose arguments are checked and packed, which can run in either form.
 *
 * @param settle brings what has arrived into the program's buffer
 */
record Plan(Runnable blocking, Supplier<List<? extends dev.yonder.Request<?>>> async, Runnable settle) {
    static Plan of(Runnable blocking, Supplier<dev.yonder.Request<?>> async, Runnable settle) {
        return new Plan(blocking, () -> List.of(async.get()), settle);
    }

    void run() {
        blocking.run();
        settle.run();
    }

    Operation start() {
        return Transfer.of(async.get(), settle);
    }
}
