package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;
import static dev.yonder.cli.bench.Fixture.MAX_BYTES;

import java.util.List;

/** Every case, in the order of the results. {@code benchmarks/mpi_yardstick.c} defines those that are compared. */
final class Cases {
    static final List<Case> ALL = List.of(
            Case.ofOrigin("put", 8, Transfers.Put::new),
            Case.ofOrigin("put", 4096, Transfers.Put::new),
            Case.ofOrigin("put", MAX_BYTES, Transfers.Put::new),
            Case.ofOrigin("get", 8, Transfers.Get::new),
            Case.ofOrigin("get", MAX_BYTES, Transfers.Get::new),
            Case.ofOrigin("put-stream", 8, Transfers.PutStream::new).per(BATCH),
            Case.ofOrigin("put-strided", 8192, Transfers.PutStrided::new),
            Case.ofOrigin("accumulate", 65536, Atomics.Accumulate::new),
            Case.ofOrigin("fetch-add", 8, (fixture, _) -> new Atomics.FetchAdd(fixture)),
            Case.ofOrigin("compare-swap", 8, (fixture, _) -> new Atomics.CompareSwap(fixture)),
            Case.ofOrigin("random-xor", 8, (fixture, _) -> new Atomics.RandomXor(fixture))
                    .per(Atomics.RandomXor.UPDATES),
            Case.ofOrigin("lock-put", 8, Transfers.LockPut::new),
            Case.ofBoth("fence-put", 8, Transfers.FencePut::new),
            Case.ofBoth("barrier", 0, (fixture, _) -> new Collectives.Barrier(fixture)),
            Case.ofBoth("allreduce", 8, (fixture, _) -> new Collectives.AllReduce(fixture)),
            Case.ofBoth("ping-pong", 8, Messages.PingPong::new).per(2),
            Case.ofBoth("ping-pong", MAX_BYTES, Messages.PingPong::new).per(2),
            Case.ofBoth("message-stream", 8, Messages.Stream::new).per(BATCH),
            Case.ofBoth("halo", 1024, HaloSteps::new),
            Case.ofBoth("halo", 65536, HaloSteps::new),
            Case.ofOrigin("put-bandwidth", MAX_BYTES, Transfers.PutBandwidth::new)
                    .per(Transfers.PutBandwidth.PUTS)
                    .uncompared(),
            Case.ofOrigin("pool-get", LargeTransfers.BYTES, LargeTransfers.Get::fromPool)
                    .uncompared(),
            Case.ofOrigin("local-copy", LargeTransfers.BYTES, Baselines.LocalCopy::new)
                    .uncompared(),
            Case.ofOrigin("exposed-get", LargeTransfers.BYTES, LargeTransfers.Get::fromExposed)
                    .uncompared(),
            Case.ofOrigin("bare-readv", LargeTransfers.BYTES, Baselines.CrossMemory::new)
                    .uncompared(),
            Case.ofBoth("bare-socket", LargeTransfers.BYTES, Baselines.Socket::new)
                    .uncompared(),
            // Programs mix heap and native segments, so the library's code is warmed up with both.
            Case.ofOrigin("put-get-heap", 8, Transfers.HeapPutGet::new).per(2).warming(),
            Case.ofBoth("ping-pong-heap", 8, Messages.HeapPingPong::new).per(2).warming());

    private Cases() {}

    static List<String> names() {
        return ALL.stream().map(Case::name).distinct().toList();
    }
}
