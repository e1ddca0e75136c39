package dev.yonder.internal.transport.fabric;

import static dev.yonder.internal.transport.Rig.nativeCopy;
import static dev.yonder.internal.transport.Rig.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Window;
import dev.yonder.internal.transport.Transport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only an RDMA device shows. {@link Suite} runs this in the soft-RoCE guest. */
class VerbsChecks {
    private static final int BYTES = 1 << 20;
    private static final int MOST_PACKET_BYTES = 4096;

    private static long counter(String name) throws IOException {
        Path counters = Path.of("/sys/class/infiniband/rxe0/ports/1/hw_counters");
        // The kernel would otherwise serve values up to 10 ms old.
        Files.writeString(counters.resolve("lifespan"), "0");
        return Long.parseLong(Files.readString(counters.resolve(name)).strip());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void deviceIsChosenByItselfAndMovesTheDataWhileTheTargetStandsStill(boolean exposed) {
        CompletableFuture<Void> standing = new CompletableFuture<>();
        CompletableFuture<Void> moved = new CompletableFuture<>();
        MemorySegment sent = nativeCopy(randomBytes(1, BYTES));
        Job.runInProcess(2, JobOptions.defaults().with("yonder.hosts", "2"), job -> {
            assertThat(PathChecks.transports(job))
                    .extracting(Transport::name)
                    .containsExactly("shm", Fabric.NAME, "tcp");
            try (Arena arena = Arena.ofShared();
                    Window window = PathChecks.warm(
                            job, exposed ? Window.expose(job, arena.allocate(BYTES)) : Window.allocate(job, BYTES))) {
                if (job.rank() == 1) {
                    Internals.rankOf(job).engine().run(() -> {
                        standing.complete(null);
                        moved.join();
                    });
                    assertThat(window.local().mismatch(sent)).isEqualTo(-1);
                } else {
                    try {
                        standing.join();
                        putAndGetBack(window, sent);
                    } finally {
                        moved.complete(null);
                    }
                }
            }
        });
    }

    private static void putAndGetBack(Window window, MemorySegment sent) throws IOException {
        long packets = counter("rcvd_pkts");
        long messages = counter("rdma_recvs");
        MemorySegment back = Arena.ofAuto().allocate(BYTES);

        window.put(1, 0, sent);
        window.flush(1);
        window.get(1, 0, back);

        packets = counter("rcvd_pkts") - packets;
        messages = counter("rdma_recvs") - messages;
        System.out.println("rxe0 received " + packets + " packets, in which " + messages + " messages");
        assertThat(back.mismatch(sent)).isEqualTo(-1);
        assertThat(packets).isGreaterThanOrEqualTo(2 * BYTES / MOST_PACKET_BYTES);
        assertThat(messages).as("two-sided messages, of 8 KiB at most").isLessThan(32);
    }
}
