package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;
import static dev.yonder.cli.bench.Fixture.MAX_BYTES;

import dev.yonder.mpi.process.Session;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;

/** The program of both ranks under {@code --mpi}: the compared cases, with their timed calls made through package {@code mpi}. */
final class MpiSuite {
    static final List<Case> CASES = List.of(
            Case.ofOrigin("put", 8, MpiWindows.Put::new),
            Case.ofOrigin("put", 4096, MpiWindows.Put::new),
            Case.ofOrigin("put", MAX_BYTES, MpiWindows.Put::new),
            Case.ofOrigin("get", 8, MpiWindows.Get::new),
            Case.ofOrigin("get", MAX_BYTES, MpiWindows.Get::new),
            Case.ofOrigin("put-stream", 8, MpiWindows.PutStream::new).per(BATCH),
            Case.ofOrigin("put-strided", 8192, MpiWindows.PutStrided::new),
            Case.ofOrigin("accumulate", 65536, MpiWindows.Accumulate::new),
            Case.ofOrigin("fetch-add", 8, MpiWindows.FetchAdd::new),
            Case.ofOrigin("compare-swap", 8, MpiWindows.CompareSwap::new),
            Case.ofOrigin("lock-put", 8, MpiWindows.LockPut::new),
            Case.ofBoth("fence-put", 8, MpiWindows.FencePut::new),
            Case.ofBoth("barrier", 0, MpiMessages.Barrier::new),
            Case.ofBoth("allreduce", 8, MpiMessages.AllReduce::new),
            Case.ofBoth("ping-pong", 8, MpiMessages.PingPong::new).per(2),
            Case.ofBoth("ping-pong", MAX_BYTES, MpiMessages.PingPong::new).per(2),
            Case.ofBoth("message-stream", 8, MpiMessages.Stream::new).per(BATCH));

    private MpiSuite() {}

    static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        Suite.of(arguments).run(Session.current().job(), CASES);
        MPI.Finalize();
    }
}
