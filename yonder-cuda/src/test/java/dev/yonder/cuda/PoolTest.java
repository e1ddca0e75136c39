package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.LARGE;
import static dev.yonder.cuda.Bytes.assertHolds;
import static dev.yonder.cuda.Bytes.awaitTrue;
import static dev.yonder.cuda.Driver.PIECE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Gpu;
import dev.yonder.GpuBuffer;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Request;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pinned buffers, and the pieces that move through them, as the stand-in sees them. */
@Tag("cluster")
class PoolTest {
    private final StandIn standIn = StandIn.BUILT;
    private final Driver driver = standIn.driver();
    private final JobOptions options = driver.options(JobOptions.defaults());

    @Test
    void buffersAreRegisteredOnceAndUnregisteredByATrim() {
        long registered = standIn.count("cuMemHostRegister_v2");
        long pageable = standIn.count("pageable copies");
        driver.run(1, (_, gpu) -> {
            GpuBuffer buffer = gpu.allocate(LARGE);
            assertThat(gpu.pinnedBytes()).isZero();
            for (int round = 0; round < 10; round++) {
                buffer.copyFrom(Bytes.random(LARGE, round));
            }
            assertThat(standIn.count("cuMemHostRegister_v2") - registered).isBetween(1L, 4L);
            assertThat(standIn.count("pageable copies")).isEqualTo(pageable);
            assertThat(gpu.pinnedBytes()).isEqualTo(standIn.count("pinned bytes"));

            gpu.trim();
            assertThat(standIn.count("pinned bytes")).isZero();
            assertHolds(buffer, Bytes.random(LARGE, 9));
        });
    }

    @Test
    void anIdlePoolShrinksByItself() {
        long unregistered = standIn.count("cuMemHostUnregister");
        driver.run(1, options.with("yonder.gpu.idle", "10ms"), (_, gpu) -> {
            Bytes.on(gpu, Bytes.random(LARGE, 1));
            awaitTrue(() -> standIn.count("pinned bytes") == 0);
            assertThat(standIn.count("cuMemHostUnregister")).isGreaterThan(unregistered);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, PIECE, 3 * PIECE})
    void manyCrossingMessagesKeepWithinAnyPool(int pool) {
        driver.run(3, options.with("yonder.gpu.pool", "" + pool), (job, gpu) -> {
            List<Request<?>> requests = new ArrayList<>();
            List<GpuBuffer> places = new ArrayList<>();
            for (int message = 0; message < 9; message++) {
                places.add(gpu.allocate(LARGE));
                requests.add(job.receiveAsync(message % 3, message / 3, places.getLast()));
                requests.add(job.sendAsync(
                        message % 3, message / 3, Bytes.on(gpu, Bytes.random(LARGE, message / 3 * 3 + job.rank()))));
            }
            Request.awaitAll(requests);
            IntStream.range(0, 9).forEach(message -> assertHolds(places.get(message), Bytes.random(LARGE, message)));
            assertThat(gpu.pinnedBytes()).isLessThanOrEqualTo(pool);
        });
    }

    @Test
    void ranksMayDifferInTheirPieces() {
        driver.run(1, options.with("yonder.gpu.piece", "128k"), (_, coarse) -> {
            GpuBuffer into = coarse.allocate(LARGE);
            Job.runInProcess(1, options, job -> {
                job.sendAndReceive(0, 0, Bytes.on(Gpu.open(job, 0), Bytes.random(LARGE, 1)), 0, 0, into);
                assertHolds(into, Bytes.random(LARGE, 1));
            });
        });
    }

    @Test
    void aPieceCrossesTheNetworkWhileOthersAreBeingCopied() {
        driver.run(2, options.with("yonder.transport", "tcp"), (job, gpu) -> {
            if (job.rank() == 0) {
                GpuBuffer data = Bytes.on(gpu, Bytes.filled(LARGE, 1));
                standIn.allowCopies(1);
                job.send(1, 0, data);
                return;
            }
            MemorySegment into = Bytes.filled(LARGE, 0);
            Request<?> receive = job.receiveAsync(0, 0, into);
            try {
                awaitTrue(() -> !receive.test()
                        && IntStream.range(0, 4).anyMatch(piece -> into.get(JAVA_BYTE, (long) piece * PIECE) == 1)
                        && standIn.count("pending copies") == 4);
            } finally {
                standIn.allowAllCopies();
            }
            receive.await();
            assertHolds(into, Bytes.filled(LARGE, 1));
        });
    }

    @Test
    void aColumnTakesOneCopy() {
        driver.run(1, (_, gpu) -> {
            GpuBuffer column = gpu.allocate(LARGE).select(Layout.strided(DataType.DOUBLE, 1000, 1, 7));
            long rows = standIn.count("cuMemcpy2DAsync_v2");
            long runs = standIn.count("cuMemcpyDtoHAsync_v2");
            Bytes.of(column);
            assertThat(standIn.count("cuMemcpy2DAsync_v2")).isEqualTo(rows + 1);
            assertThat(standIn.count("cuMemcpyDtoHAsync_v2")).isEqualTo(runs);
        });
    }

    @Test
    void aStalledDeviceHoldsUpNoHostMessage() {
        driver.run(2, (job, gpu) -> {
            GpuBuffer buffer = Bytes.on(gpu, Bytes.random(LARGE, job.rank()));
            job.barrier();
            standIn.allowCopies(0);
            job.barrier();
            Request<?> stalled = job.rank() == 0 ? job.sendAsync(1, 0, buffer) : job.receiveAsync(0, 0, buffer);
            try {
                awaitTrue(() -> standIn.count("pending copies") > 0);
                MemorySegment into = Bytes.filled(LARGE, 0);
                job.sendAndReceive(1 - job.rank(), 1, Bytes.random(LARGE, 7), 1 - job.rank(), 1, into);
                assertHolds(into, Bytes.random(LARGE, 7));
                assertThat(stalled.test()).isFalse();
                job.barrier();
            } finally {
                standIn.allowAllCopies();
            }
            stalled.await();
            assertHolds(buffer, Bytes.random(LARGE, 0));
        });
    }
}
