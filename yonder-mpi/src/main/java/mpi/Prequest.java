package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started again each time that it is complete. */
public final class Prequest extends Request {
    private @Nullable Supplier<Operation> starter;

    Prequest(Context context, Supplier<Operation> starter) {
        super(context, null);
        this.starter = starter;
        context.retain();
    }

    @Override
    boolean isPersistent() {
        return starter != null;
    }

    /** Starts the call, with what the buffer holds now. Never waits. */
    public void start() throws MPIException {
        context().run(() -> {
            Checks.require(active() == null, MPI.ERR_REQUEST, "the request is active; complete it first");
            activate(Checks.present(starter, MPI.ERR_REQUEST, "the request was freed")
                    .get());
        });
    }

    /** Starts each request, in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    void retire() {
        if (starter != null) {
            starter = null;
            context().release();
        }
    }
}
