package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.LARGE;
import static dev.yonder.cuda.Bytes.SMALL;
import static dev.yonder.cuda.Bytes.assertHolds;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Gpu;
import dev.yonder.GpuBuffer;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.error.GpuException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.platform.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** One rank's buffers. */
@Tag("cluster")
class BufferTest {
    @OnEveryDriver
    void newMemoryIsZeroAndKeepsWhatIsCopiedIn(Driver driver) {
        driver.run(1, (job, gpu) -> {
            assertThat(Gpu.count(job)).isPositive();
            assertThat(gpu.name()).isNotBlank();
            for (int bytes : new int[] {0, 1, SMALL, Driver.PIECE, LARGE}) {
                try (GpuBuffer buffer = gpu.allocate(bytes);
                        Arena arena = Arena.ofConfined()) {
                    assertHolds(buffer, Bytes.filled(bytes, 0));
                    buffer.copyFrom(arena.allocate(bytes).copyFrom(Bytes.random(bytes, 1)));
                    assertHolds(buffer, Bytes.random(bytes, 1));
                }
            }
        });
    }

    @OnEveryDriver
    void aSelectionReadsAndWritesWhatTheHostsLayoutDoes(Driver driver) {
        Layout ints = Layout.of(DataType.INT);
        List<Layout> layouts = List.of(
                Layout.strided(DataType.DOUBLE, 20_000, 1, 3),
                Layout.strided(DataType.BYTE, 300, 999, 1001),
                Layout.strided(DataType.LONG, 200, 2, -5).shifted(8000),
                // A pitch that is too large for one of the stand-in's copies.
                Layout.strided(DataType.BYTE, 3, 100, (1 << 20) + 1),
                Layout.subArray(ints, new long[] {40, 50, 60}, new long[] {1, 2, 3}, new long[] {30, 40, 50}),
                Layout.indexed(ints, new long[] {90, 0, 7, 9, 11, 13, 15, 40}, new long[] {5, 3, 1, 1, 1, 2, 1, 9}),
                Layout.contiguous(DataType.INT, 100).shifted(12),
                Layout.contiguous(DataType.INT, 0));
        driver.run(1, (_, gpu) -> {
            for (Layout layout : layouts) {
                MemorySegment host = Bytes.random(layout.highestByte() + 10, 1);
                GpuBuffer buffer = Bytes.on(gpu, host);
                MemorySegment packed = Bytes.filled(layout.bytes(), 0);
                layout.pack(host, 0, 0, packed, 0, layout.bytes());
                assertHolds(buffer.select(layout), packed);

                long start = layout.bytes() / 3;
                MemorySegment fresh = Bytes.random(layout.bytes() - start, 2);
                buffer.select(layout).slice(start, fresh.byteSize()).copyFrom(fresh);
                layout.unpack(host, 0, start, fresh, 0, fresh.byteSize());
                assertHolds(buffer, host);
            }
        });
    }

    @OnEveryDriver
    void deviceMemoryAsHostMemoryThrows(Driver driver) {
        driver.run(1, (job, gpu) -> {
            GpuBuffer buffer = gpu.allocate(SMALL);
            assertThatThrownBy(() -> MemorySegment.ofAddress(buffer.address()).get(JAVA_BYTE, 0))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            MemorySegment forged = NativeLibrary.at(buffer.address(), SMALL);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> buffer.copyTo(forged))
                    .withMessageContaining("the host cannot touch");
            assertThatIllegalArgumentException().isThrownBy(() -> buffer.copyFrom(forged));
            try (Arena arena = Arena.ofConfined()) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> gpu.wrap(arena.allocate(SMALL).address(), SMALL, 0))
                        .withMessageContaining("is not a GPU's");
            }
        });
    }

    @OnEveryDriver
    void misuseThrows(Driver driver) {
        driver.run(1, (job, gpu) -> {
            GpuBuffer buffer = gpu.allocate(SMALL);
            GpuBuffer column = buffer.select(Layout.strided(DataType.BYTE, 10, 1, 2));
            assertThatIllegalArgumentException().isThrownBy(() -> gpu.allocate(-1));
            assertThatIllegalArgumentException().isThrownBy(() -> buffer.copyTo(Bytes.filled(SMALL + 1, 0)));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> buffer.copyTo(Bytes.filled(SMALL, 0).asReadOnly()));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> buffer.select(Layout.strided(DataType.BYTE, 2, 2, 1))
                            .copyFrom(Bytes.filled(4, 0)));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> gpu.wrap(buffer.address() + 1, 1L << 30, 0))
                    .withMessageContaining("ends after");
            assertThatIllegalStateException().isThrownBy(column::address);
            assertThatThrownBy(() -> buffer.slice(1, SMALL)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> buffer.select(Layout.contiguous(DataType.INT, SMALL)))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> Gpu.open(job, Gpu.count(job))).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatIllegalStateException().isThrownBy(() -> Gpu.ofCurrentContext(job));

            GpuBuffer other = gpu.allocate(SMALL);
            buffer.close();
            buffer.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> Bytes.of(column))
                    .withMessage("the GPU buffer is closed");
            gpu.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> job.send(0, 0, other))
                    .withMessage("the GPU is closed");
            other.close();
        });
    }

    @OnEveryDriver
    void aDriversErrorNamesTheCallAndTheError(Driver driver) {
        driver.run(
                1,
                (_, gpu) -> assertThatThrownBy(() -> gpu.allocate(1L << 46))
                        .hasMessageStartingWith("cuMemAlloc failed with CUDA_ERROR_OUT_OF_MEMORY: ")
                        .isInstanceOfSatisfying(
                                GpuException.class,
                                e -> assertThat(List.of(e.call(), e.error()))
                                        .containsExactly("cuMemAlloc", "CUDA_ERROR_OUT_OF_MEMORY")));
    }

    @OnEveryDriver
    void anotherLibrarysMemoryAndContextStayItsOwn(Driver driver) {
        driver.run(1, (job, primary) -> {
            long context = driver.result("cuCtxCreate_v2", 0, 0);
            long address = driver.result("cuMemAlloc_v2", SMALL);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> primary.wrap(address, SMALL, 0))
                    .withMessageContaining("Gpu.ofCurrentContext");
            assertThat(driver.result("cuCtxGetCurrent")).isEqualTo(context);

            try (Gpu gpu = Gpu.ofCurrentContext(job);
                    GpuBuffer buffer = gpu.wrap(address + 10, SMALL - 10, 0)) {
                driver.call("cuMemsetD8Async", address, 7, SMALL, 0);
                assertHolds(buffer, Bytes.filled(SMALL - 10, 7));
            }
            driver.call("cuMemFree_v2", address);
            driver.call("cuCtxDestroy_v2", context);
        });
    }

    @OnEveryDriver
    void aCopyWaitsForItsStreamAndNoOther(Driver driver) {
        driver.run(1, (job, gpu) -> {
            GpuBuffer buffer = Bytes.on(gpu, Bytes.filled(SMALL, 1));
            try (BusyStream busy = new BusyStream(driver, job)) {
                GpuBuffer later = busy.fill(buffer, 2);
                assertHolds(buffer, Bytes.filled(SMALL, 1));
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> Bytes.of(later)).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                busy.letGo();
                assertHolds(later, Bytes.filled(SMALL, 2));
            }
        });
    }

    @OnEveryDriver
    void threadsOfBothKindsShareAGpu(Driver driver) {
        driver.run(1, (_, gpu) -> {
            try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
                    ExecutorService platform = Executors.newCachedThreadPool()) {
                List<? extends Future<?>> copies = IntStream.range(0, 16)
                        .mapToObj(seed -> (seed % 4 == 0 ? platform : virtual).submit(() -> {
                            try (GpuBuffer buffer = Bytes.on(gpu, Bytes.random(LARGE, seed))) {
                                assertHolds(buffer, Bytes.random(LARGE, seed));
                            }
                        }))
                        .toList();
                for (Future<?> copy : copies) {
                    copy.get();
                }
            }
            assertThat(gpu.pinnedBytes()).isBetween(1L, (long) Driver.POOL);
        });
    }
}
