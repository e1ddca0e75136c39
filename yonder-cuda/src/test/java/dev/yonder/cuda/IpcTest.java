package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.LARGE;
import static dev.yonder.cuda.Bytes.assertHolds;
import static dev.yonder.cuda.Bytes.awaitTrue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Gpu;
import dev.yonder.GpuBuffer;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Request;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.TransferPath;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Tag;

/** Messages between the GPUs of two real processes. This class is also their program. */
@Tag("cluster")
class IpcTest {
    private static final JobOptions SHARING =
            JobOptions.defaults().with("yonder.gpu.ipc", "128k").with("yonder.counters", "true");

    @OnEveryDriver
    void processesOfAHostCopyFromGpuToGpu(Driver driver) {
        assertThat(Tools.java("-Dyonder.ranks=2", "-Dyonder.cuda.library=" + driver.path(), IpcTest.class.getName()))
                .contains("rank 0 is done", "rank 1 is done");
    }

    @OnEveryDriver
    void threadsOfAProcessGoThroughTheHost(Driver driver) {
        driver.run(2, driver.options(SHARING), (job, gpu) -> transfer(job, gpu, LARGE, TransferPath.STREAMED));
    }

    public static void main(String[] arguments) {
        Driver driver = new Driver(System.getProperty("yonder.cuda.library"));
        Job.run(driver.options(SHARING), job -> {
            try (Gpu gpu = Gpu.open(job, 0)) {
                transfer(job, gpu, LARGE, TransferPath.CROSS_MEMORY);
                transfer(job, gpu, Driver.PIECE, TransferPath.STREAMED);
                withGaps(job, gpu);
                if (driver.isStandIn()) {
                    withNoCopyToTheHost(job, gpu);
                    refused(job, gpu, 0, "cuIpcGetMemHandle");
                    refused(job, gpu, 1, "cuIpcOpenMemHandle_v2");
                    senderIsInterruptedDuringTheCopy(job, gpu);
                    senderClosesDuringTheCopy(job, gpu);
                    ownerFreesWrappedMemoryAfterAnInterrupt(job, gpu);
                    senderFailsToCopyAfterAnInterrupt(job, gpu);
                    wrappedWithNoRoomForACopy(job, gpu);
                    senderClosesItsGpuAfterAnInterrupt(job, gpu);
                }
            }
            if (driver.isStandIn()) {
                // Memory that a peer had mapped at the close is freed in the background, and the context after it.
                awaitTrue(() -> StandIn.BUILT.count("contexts") == 0);
                StandIn.BUILT.assertClean();
            }
            IO.println("rank " + job.rank() + " is done");
        });
    }

    /** The data lies within its allocations, and not at their start. */
    private static void transfer(Job job, Gpu gpu, int bytes, TransferPath path) {
        try (GpuBuffer whole = Bytes.on(gpu, Bytes.random(bytes + 100, job.rank()))) {
            if (job.rank() == 0) {
                long before = job.counters().orElseThrow().total().bytes(path);
                job.send(1, 0, whole.slice(13, bytes));
                assertThat(job.counters().orElseThrow().total().bytes(path)).isEqualTo(before + bytes);
            } else {
                job.receive(0, 0, whole.slice(50, bytes));
                MemorySegment expected = Bytes.random(bytes + 100, 1);
                MemorySegment.copy(Bytes.random(bytes + 100, 0), 13, expected, 50, bytes);
                assertHolds(whole, expected);
            }
        }
    }

    private static void withGaps(Job job, Gpu gpu) {
        Layout rows = Layout.strided(DataType.BYTE, 200, 1000, 1500);
        for (int gapped = 0; gapped < 2; gapped++) {
            GpuBuffer whole = gpu.allocate(LARGE);
            GpuBuffer buffer = job.rank() == gapped ? whole.select(rows) : whole.slice(0, rows.bytes());
            if (job.rank() == 0) {
                buffer.copyFrom(Bytes.random(rows.bytes(), gapped));
                job.send(1, 0, buffer);
            } else {
                job.receive(0, 0, buffer);
                assertHolds(buffer, Bytes.random(rows.bytes(), gapped));
            }
        }
    }

    private static void withNoCopyToTheHost(Job job, Gpu gpu) {
        GpuBuffer buffer = gpu.allocate(LARGE);
        gpu.trim();
        (job.rank() == 0 ? job.sendAsync(1, 0, buffer) : job.receiveAsync(0, 0, buffer)).await();
        assertThat(gpu.pinnedBytes()).isZero();
        assertThat(StandIn.BUILT.count("imports")).isZero();
    }

    private static void refused(Job job, Gpu gpu, int rank, String function) {
        if (job.rank() == rank) {
            StandIn.BUILT.fail(function, 0, StandIn.PEER_ACCESS_UNSUPPORTED);
        }
        transfer(job, gpu, LARGE, TransferPath.STREAMED);
    }

    /** What the receiver reads after the sender's call has ended does not count, and it fetches the sender's copy. */
    private static void senderIsInterruptedDuringTheCopy(Job job, Gpu gpu) {
        GpuBuffer buffer = Bytes.on(gpu, Bytes.random(LARGE, job.rank()));
        interruptDuringTheCopy(job, buffer, () -> buffer.copyFrom(Bytes.filled(LARGE, 9)));
    }

    /** The buffer that Yonder allocated plays the other library, which knows nothing of the wrapper's peers. */
    private static void ownerFreesWrappedMemoryAfterAnInterrupt(Job job, Gpu gpu) {
        long allocations = StandIn.BUILT.count("allocations");
        GpuBuffer owner = Bytes.on(gpu, Bytes.random(LARGE, job.rank()));
        GpuBuffer wrapped = gpu.wrap(owner.address(), LARGE, 0);
        sendWhole(job, wrapped, TransferPath.CROSS_MEMORY);
        wrapped.copyFrom(Bytes.random(LARGE, job.rank()));
        interruptDuringTheCopy(job, wrapped, () -> {
            wrapped.close();
            owner.close();
        });
        if (job.rank() == 0) {
            // The copy that the peer had mapped is freed in the background, and later checks count allocations.
            awaitTrue(() -> StandIn.BUILT.count("allocations") == allocations);
        }
        assertThat(StandIn.BUILT.count("violations")).isZero();
    }

    private static void wrappedWithNoRoomForACopy(Job job, Gpu gpu) {
        GpuBuffer owner = Bytes.on(gpu, Bytes.random(LARGE, job.rank()));
        if (job.rank() == 0) {
            StandIn.BUILT.fail("cuMemAlloc_v2", 0, StandIn.OUT_OF_MEMORY);
        }
        sendWhole(job, gpu.wrap(owner.address(), LARGE, 0), TransferPath.STREAMED);
    }

    private static void sendWhole(Job job, GpuBuffer buffer, TransferPath path) {
        // The counters must have seen the end of an earlier, interrupted send.
        job.barrier();
        if (job.rank() == 0) {
            long before = job.counters().orElseThrow().total().bytes(path);
            job.send(1, 0, buffer);
            assertThat(job.counters().orElseThrow().total().bytes(path)).isGreaterThanOrEqualTo(before + LARGE);
        } else {
            job.receive(0, 0, buffer);
            assertHolds(buffer, Bytes.random(LARGE, 0));
        }
    }

    /** The memory outlives the GPU's close, and the message still arrives from the sender's copy on the host. */
    private static void senderClosesItsGpuAfterAnInterrupt(Job job, Gpu gpu) {
        interruptDuringTheCopy(job, Bytes.on(gpu, Bytes.random(LARGE, job.rank())), gpu::close);
        assertThat(StandIn.BUILT.count("violations")).isZero();
    }

    /** Rank 0 runs the action after its send has thrown, while rank 1 has the handle open. */
    private static void interruptDuringTheCopy(Job job, GpuBuffer buffer, Runnable action) {
        if (job.rank() == 1) {
            receiveWithAPause(job, buffer).await();
            assertHolds(buffer, Bytes.random(LARGE, 0));
            return;
        }
        Thread sender = Thread.currentThread();
        Request<?> paused = job.receiveAsync(1, 1, MemorySegment.NULL);
        var _ = paused.toFuture().thenRun(sender::interrupt);
        assertThatThrownBy(() -> job.send(1, 0, buffer)).isInstanceOf(WaitInterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
        action.run();
        job.barrier();
    }

    /** The memory stays allocated until the receiver has unmapped it, or the stand-in would count a violation. */
    private static void senderClosesDuringTheCopy(Job job, Gpu gpu) {
        GpuBuffer buffer = gpu.allocate(LARGE);
        if (job.rank() == 1) {
            assertThatThrownBy(receiveWithAPause(job, buffer)::await).isInstanceOf(YonderException.class);
            return;
        }
        long allocations = StandIn.BUILT.count("allocations");
        Request<?> send = job.sendAsync(1, 0, buffer);
        job.receiveBytes(1, 1);
        buffer.close();
        assertThat(StandIn.BUILT.count("allocations")).isEqualTo(allocations);
        job.barrier();
        assertThatThrownBy(send::await).hasMessage("the GPU buffer is closed");
        awaitTrue(() -> StandIn.BUILT.count("allocations") == allocations - 1);
    }

    /** The message is lost, but the memory that the receiver has mapped is not freed under it. */
    private static void senderFailsToCopyAfterAnInterrupt(Job job, Gpu gpu) {
        GpuBuffer buffer = gpu.allocate(LARGE);
        if (job.rank() == 1) {
            assertThatThrownBy(receiveWithAPause(job, buffer)::await).isInstanceOf(YonderException.class);
            return;
        }
        long allocations = StandIn.BUILT.count("allocations");
        StandIn.BUILT.fail("cuMemcpyDtoHAsync_v2", 0, StandIn.OUT_OF_MEMORY);
        interruptDuringTheCopy(job, buffer, () -> {
            buffer.close();
            assertThat(StandIn.BUILT.count("allocations")).isEqualTo(allocations);
        });
        awaitTrue(() -> StandIn.BUILT.count("allocations") == allocations - 1);
        assertThat(StandIn.BUILT.count("violations")).isZero();
    }

    /** Says when the sender's memory is mapped, and copies from it only after a barrier. */
    private static Request<?> receiveWithAPause(Job job, GpuBuffer into) {
        StandIn.BUILT.allowCopies(0);
        Request<?> receive = job.receiveAsync(0, 0, into);
        awaitTrue(() -> StandIn.BUILT.count("imports") == 1);
        job.send(0, 1, MemorySegment.NULL);
        job.barrier();
        StandIn.BUILT.allowAllCopies();
        return receive;
    }
}
