package mpi;

import dev.yonder.mpi.request.Handle;

/** A send or a receive that can be started again each time that it is complete. */
public final class Prequest extends Request {
    Prequest(Handle handle) {
        super(handle);
    }

    /** Starts the call, with what the buffer holds now. Never waits. */
    public void start() throws MPIException {
        Errhandler.run(handle().context(), handle()::start);
    }

    /** Starts each request, in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }
}
