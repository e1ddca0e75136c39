package mpi;

import dev.yonder.mpi.request.Handle;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started again each time that it is complete. */
public class Prequest extends Request {
    Prequest(Handle handle, @Nullable Datatype type) {
        super(handle, type);
    }

    /** Starts the call, with what the buffer holds now. Never waits. */
    public void Start() throws MPIException {
        Calls.run(handle::start);
    }

    /** Starts each request, in order. */
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.Start();
        }
    }
}
