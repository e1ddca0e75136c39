package dev.yonder.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Gpu;
import dev.yonder.GpuBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Data for the tests. */
final class Bytes {
    /** More pieces than a transfer has buffers, and a last one that is short. */
    static final int LARGE = 6 * Driver.PIECE + 1000;

    static final int SMALL = 1000;

    private Bytes() {}

    static MemorySegment random(long bytes, long seed) {
        byte[] array = new byte[(int) bytes];
        new SplittableRandom(seed).nextBytes(array);
        return MemorySegment.ofArray(array);
    }

    static MemorySegment filled(long bytes, int value) {
        byte[] array = new byte[(int) bytes];
        Arrays.fill(array, (byte) value);
        return MemorySegment.ofArray(array);
    }

    static GpuBuffer on(Gpu gpu, MemorySegment content) {
        GpuBuffer buffer = gpu.allocate(content.byteSize());
        buffer.copyFrom(content);
        return buffer;
    }

    static MemorySegment of(GpuBuffer buffer) {
        MemorySegment copy = filled(buffer.byteSize(), 0);
        buffer.copyTo(copy);
        return copy;
    }

    static void assertHolds(GpuBuffer buffer, MemorySegment expected) {
        assertHolds(of(buffer), expected);
    }

    static void assertHolds(MemorySegment actual, MemorySegment expected) {
        assertThat(actual.mismatch(expected)).as("the first byte that differs").isEqualTo(-1);
    }

    /** The test's time limit ends this if it never comes true. */
    static void awaitTrue(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            LockSupport.parkNanos(200_000);
        }
    }
}
