import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Gpu;
import dev.yonder.GpuBuffer;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;

/**
 * Times large transfers of GPU buffers between two ranks, beside the driver's own copy to and from pinned memory. The argument is
 * the size in MiB.
 */
final class GpuTransfers {
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 9;

    private final Job job;
    private final long bytes;

    private GpuTransfers(Job job, long bytes) {
        this.job = job;
        this.bytes = bytes;
    }

    static void main(String[] arguments) {
        long bytes = (arguments.length > 0 ? Long.parseLong(arguments[0]) : 256) << 20;
        Job.run(job -> {
            if (job.size() != 2 || Gpu.count(job) == 0) {
                job.abort(2, "run this with -n 2, on hosts that have a GPU");
            }
            new GpuTransfers(job, bytes).run(job.rank() % Gpu.count(job));
        });
    }

    private void run(int index) {
        try (Gpu gpu = Gpu.open(job, index);
                GpuBuffer device = gpu.allocate(bytes);
                Window window = Window.allocate(job, bytes);
                Arena arena = Arena.ofShared()) {
            MemorySegment host = arena.allocate(bytes);
            double down;
            double up;
            try (BareCopy bare = new BareCopy(index, arena.allocate(bytes, 1 << 16))) {
                down = rate(() -> bare.toHost(device.address()), () -> {});
                up = rate(() -> bare.toDevice(device.address()), () -> {});
            }
            if (job.rank() == 0) {
                System.out.printf(
                        "%s, %d MiB%n%-28s %8s %14s%n", gpu.name(), bytes >> 20, "", "GB/s", "of a bare copy");
            }
            print("bare copy to the host", down, down);
            print("bare copy to the GPU", up, up);
            print("copyTo", rate(() -> device.copyTo(host), () -> {}), down);
            print("copyFrom", rate(() -> device.copyFrom(host), () -> {}), up);
            print("put and flush", rate(() -> putAndFlush(window, device), () -> {}), down);
            print("get", rate(() -> window.get(1, 0, device), () -> {}), up);
            print("send, GPU to host", rate(() -> job.send(1, 0, device), () -> job.receive(0, 0, host)), down);
            print("send, host to GPU", rate(() -> job.send(1, 0, host), () -> job.receive(0, 0, device)), up);
            print("send, GPU to GPU", rate(() -> job.send(1, 0, device), () -> job.receive(0, 0, device)), down);
            print("send, host to host", rate(() -> job.send(1, 0, host), () -> job.receive(0, 0, host)), down);
            Runnable sum = () -> job.allReduce(Op.SUM, DataType.FLOAT, device, device);
            print("allReduce", rate(sum, sum), down);
        }
    }

    private static void putAndFlush(Window window, GpuBuffer source) {
        window.put(1, 0, source);
        window.flush(1);
    }

    /** The median rate of rounds that end when both ranks are done, in bytes a nanosecond. */
    private double rate(Runnable onFirst, Runnable onSecond) {
        long[] nanos = new long[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            job.barrier();
            long start = System.nanoTime();
            (job.rank() == 0 ? onFirst : onSecond).run();
            job.barrier();
            nanos[Math.max(0, round)] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return (double) bytes / nanos[ROUNDS / 2];
    }

    private void print(String name, double rate, double bare) {
        if (job.rank() == 0) {
            System.out.printf(Locale.ROOT, "%-28s %8.2f %13.0f%%%n", name, rate, 100 * rate / bare);
        }
    }

    /** One call of the driver for the whole buffer, with no Yonder between. */
    private static final class BareCopy implements AutoCloseable {
        private final SymbolLookup driver =
                SymbolLookup.libraryLookup(System.getProperty("yonder.cuda.library", "libcuda.so.1"), Arena.global());
        private final MemorySegment result = Arena.ofAuto().allocate(JAVA_LONG);
        private final MethodHandle call;
        private final MemorySegment pinned;
        private final int device;

        BareCopy(int index, MemorySegment memory) {
            // A function ignores further arguments, so one shape of downcall serves all.
            MemoryLayout[] words = Collections.nCopies(4, JAVA_LONG).toArray(MemoryLayout[]::new);
            this.call = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, words));
            this.pinned = memory;
            call("cuDeviceGet", result.address(), index);
            this.device = result.get(JAVA_INT, 0);
            call("cuDevicePrimaryCtxRetain", result.address(), device);
            call("cuCtxPushCurrent_v2", result.get(JAVA_LONG, 0));
            call("cuMemHostRegister_v2", pinned.address(), pinned.byteSize());
        }

        void toHost(long address) {
            call("cuMemcpyDtoHAsync_v2", pinned.address(), address, pinned.byteSize());
            call("cuStreamSynchronize");
        }

        void toDevice(long address) {
            call("cuMemcpyHtoDAsync_v2", address, pinned.address(), pinned.byteSize());
            call("cuStreamSynchronize");
        }

        /** Arguments that are left out are 0, which means no flags and the default stream. */
        private void call(String function, long... arguments) {
            long[] all = Arrays.copyOf(arguments, 4);
            int status;
            try {
                status = (int) call.invokeExact(driver.findOrThrow(function), all[0], all[1], all[2], all[3]);
            } catch (Throwable e) {
                throw new IllegalStateException("cannot call " + function, e);
            }
            if (status != 0) {
                throw new IllegalStateException(function + " failed with error " + status);
            }
        }

        @Override
        public void close() {
            call("cuMemHostUnregister", pinned.address());
            call("cuCtxPopCurrent_v2", result.address());
            call("cuDevicePrimaryCtxRelease_v2", device);
        }
    }
}
