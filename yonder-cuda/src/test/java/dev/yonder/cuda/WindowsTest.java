package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.LARGE;
import static dev.yonder.cuda.Bytes.assertHolds;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.GpuBuffer;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Signal;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Tag;

/** Puts from and gets into GPU buffers. */
@Tag("cluster")
class WindowsTest {
    @OnEveryBed
    void aSignalFollowsAllPieces(Bed bed) {
        bed.run(2, (job, gpu) -> {
            int other = 1 - job.rank();
            try (Window window = Window.allocate(job, Long.BYTES + LARGE)) {
                window.put(other, Long.BYTES, Bytes.on(gpu, Bytes.random(LARGE, job.rank())), Signal.add(0, 1));
                window.awaitLong(0, Comparison.AT_LEAST, 1);
                assertHolds(window.local().asSlice(Long.BYTES), Bytes.random(LARGE, other));
                job.barrier();

                GpuBuffer back = gpu.allocate(LARGE);
                window.get(other, Long.BYTES, back, Signal.add(0, 1));
                assertHolds(back, Bytes.random(LARGE, job.rank()));
                window.awaitLong(0, Comparison.AT_LEAST, 2);
            }
        });
    }

    @OnEveryBed
    void bothSidesMayHaveLayouts(Bed bed) {
        int bytes = 500_000;
        Layout onGpu = Layout.strided(DataType.INT, 60_000, 1, 2);
        Layout inWindow = Layout.subArray(
                Layout.of(DataType.INT), new long[] {35, 45, 55}, new long[] {1, 2, 3}, new long[] {30, 40, 50});
        bed.run(2, (job, gpu) -> {
            int other = 1 - job.rank();
            try (Window window = Window.allocate(job, bytes)) {
                window.put(
                        other,
                        12,
                        inWindow,
                        Bytes.on(gpu, Bytes.random(bytes, job.rank())).select(onGpu));
                window.fence();
                MemorySegment expected = Bytes.filled(bytes, 0);
                Layout.copy(Bytes.random(bytes, other), 0, onGpu, expected, 12, inWindow);
                assertHolds(window.local(), expected);

                GpuBuffer back = gpu.allocate(bytes);
                window.get(other, 12, inWindow, back.select(onGpu));
                Layout.copy(Bytes.random(bytes, job.rank()), 0, onGpu, expected.fill((byte) 0), 0, onGpu);
                assertHolds(back, expected);
            }
        });
    }

    @OnEveryDriver
    void aBadCallMovesNoPiece(Driver driver) {
        driver.run(1, (job, gpu) -> {
            GpuBuffer data = Bytes.on(gpu, Bytes.filled(LARGE, 1));
            try (Window window = Window.allocate(job, LARGE)) {
                assertThatThrownBy(() -> window.put(0, 1, data)).isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> window.get(0, 1, data)).isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> window.put(0, 0, data, Signal.add(LARGE, 1)))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> window.put(0, 0, Layout.contiguous(DataType.BYTE, 1), data));
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> window.put(0, 0, Layout.strided(DataType.BYTE, 2, LARGE / 2, 1), data));
                assertHolds(window.local(), Bytes.filled(LARGE, 0));
                assertHolds(data, Bytes.filled(LARGE, 1));
                window.put(0, 0, data);
                window.get(0, 0, data.slice(0, 0));
                assertHolds(window.local(), Bytes.filled(LARGE, 1));
            }
        });
    }
}
