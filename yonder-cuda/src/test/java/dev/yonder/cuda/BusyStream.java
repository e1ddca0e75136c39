package dev.yonder.cuda;

import dev.yonder.GpuBuffer;
import dev.yonder.Job;
import dev.yonder.internal.platform.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** A user's stream whose work does not begin until it is let go. The thread that makes it has its context until the close. */
final class BusyStream implements AutoCloseable {
    private static final NativeLibrary LIBC = new NativeLibrary("libc.so.6");

    final long stream;

    private final Driver driver;
    private final int device;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment semaphore = arena.allocate(64, 16);

    BusyStream(Driver driver, Job job) {
        this.driver = driver;
        this.device = driver.isStandIn() ? job.rank() % 2 : 0;
        driver.call("cuCtxPushCurrent_v2", driver.result("cuDevicePrimaryCtxRetain", device));
        this.stream = driver.result("cuStreamCreate", Constants.CU_STREAM_NON_BLOCKING);
        LIBC.call("sem_init", semaphore.address(), 0, 0);
        long await =
                Linker.nativeLinker().defaultLookup().findOrThrow("sem_wait").address();
        driver.call("cuLaunchHostFunc", stream, await, semaphore.address());
    }

    /** Queues a fill, as a kernel would write its result, and gives the buffer on this stream. */
    GpuBuffer fill(GpuBuffer buffer, int value) {
        driver.call("cuMemsetD8Async", buffer.address(), value, buffer.byteSize(), stream);
        return buffer.onStream(stream);
    }

    void letGo() {
        LIBC.call("sem_post", semaphore.address());
    }

    @Override
    public void close() {
        letGo();
        driver.call("cuStreamSynchronize", stream);
        driver.call("cuStreamDestroy_v2", stream);
        driver.result("cuCtxPopCurrent_v2");
        driver.call("cuDevicePrimaryCtxRelease_v2", device);
        arena.close();
    }
}
