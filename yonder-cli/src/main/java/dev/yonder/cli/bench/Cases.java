package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;
import static dev.yonder.cli.bench.Fixture.MAX_BYTES;

import java.util.List;

/** Every case, in the order of the results. {@code benchmarks/mpi_yardstick.c} defines those that are compared. */
final class Cases {
    static final List<Case> ALL = List.of(
            Case.ofBoth("barrier", 0, (fixture, _) -> new Collectives.Barrier(fixture)),
            Case.ofBoth("allreduce", 8, (fixture, _) -> new Collectives.AllReduce(fixture)),
            Case.ofBoth("ping-pong", 8, Messages.PingPong::new).per(2),
            Case.ofBoth("ping-pong", MAX_BYTES, Messages.PingPong::new).per(2),
            Case.ofBoth("message-stream", 8, Messages.Stream::new).per(BATCH),
            Case.ofOrigin("pool-get", LargeTransfers.BYTES, LargeTransfers.Get::fromPool)
                    .uncompared(),
            Case.ofOrigin("local-copy", LargeTransfers.BYTES, Baselines.LocalCopy::new)
                    .uncompared(),
            Case.ofOrigin("offered-get", LargeTransfers.BYTES, LargeTransfers.Get::fromOffered)
                    .uncompared(),
            Case.ofOrigin("bare-readv", LargeTransfers.BYTES, Baselines.CrossMemory::new)
                    .uncompared(),
            Case.ofBoth("bare-socket", LargeTransfers.BYTES, Baselines.Socket::new)
                    .uncompared(),
            // Programs mix heap and native segments, so the library's code is warmed up with both.
            Case.ofBoth("ping-pong-heap", 8, Messages.HeapPingPong::new).per(2).uncompared());

    private Cases() {}

    static List<String> names() {
        return ALL.stream().map(Case::name).distinct().toList();
    }
}
