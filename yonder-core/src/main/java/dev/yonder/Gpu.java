package dev.yonder;

import dev.yonder.error.GpuException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.gpu.GpuDriver;
import dev.yonder.internal.protocol.gpu.GpuState;
import dev.yonder.internal.runtime.Rank;

/**
 * One rank's handle on a GPU, which makes {@link GpuBuffer}s and keeps the pinned host memory that their data moves through. It
 * needs {@code yonder-cuda} on the path, and the CUDA driver.
 *
 * {@snippet :
 * if (Gpu.count(job) > 0) {
 *     try (Gpu gpu = Gpu.open(job, 0);
 *             GpuBuffer forces = gpu.allocate(1000 * Double.BYTES)) {
 *         job.allReduce(Op.SUM, DataType.DOUBLE, forces, forces);
 *     }
 * }
 * }
 *
 * <p>No method is collective, and all are thread-safe. A call that the driver refuses throws {@link GpuException}. No call changes
 * the thread's current CUDA context.
 */
public final class Gpu implements AutoCloseable {
    private final GpuState state;

    private Gpu(GpuState state) {
        this.state = state;
    }

    /** {@return the number of GPUs that this rank's process sees} It is 0 if the module or the driver is not installed. */
    public static int count(Team team) {
        return GpuDriver.find()
                .map(driver -> driver.count(team.state().rank().engine().settings()))
                .orElse(0);
    }

    /**
     * Opens a GPU in its primary context, which libraries on the CUDA runtime use too. It is closed when the rank leaves the job.
     *
     * @param index the GPU's number in this process, from 0
     * @throws YonderException if the module or the driver is not installed
     */
    public static Gpu open(Team team, int index) {
        Rank rank = team.state().rank();
        return new Gpu(rank.gpus().open(GpuDriver.require().open(rank.engine().settings(), index)));
    }

    /**
     * Like {@link #open}, in the calling thread's current context, for a library that has made its own. Close this before that
     * context is destroyed.
     *
     * @throws IllegalStateException if the thread has no context
     */
    public static Gpu ofCurrentContext(Team team) {
        Rank rank = team.state().rank();
        return new Gpu(
                rank.gpus().open(GpuDriver.require().current(rank.engine().settings())));
    }

    /** {@return the name of the GPU's model} */
    public String name() {
        return state.name();
    }

    /** Allocates zeroed memory, on the default stream. Waits for the GPU. The buffer's close frees it. */
    public GpuBuffer allocate(long bytes) {
        return new GpuBuffer(state.allocate(bytes));
    }

    /**
     * Makes a buffer of another library's memory, which stays that library's. Close the buffer before the memory is freed.
     *
     * @param address a {@code CUdeviceptr}
     * @param stream the {@code CUstream} in which the library works on the memory, or 0 for the default stream
     * @throws IllegalArgumentException unless the range is within one allocation on this GPU, and of this context
     */
    public GpuBuffer wrap(long address, long bytes, long stream) {
        return new GpuBuffer(state.wrap(address, bytes).on(stream));
    }

    /** {@return the host memory that is pinned now, which is at most {@code yonder.gpu.pool}} Never waits. */
    public long pinnedBytes() {
        return state.pinnedBytes();
    }

    /** Unpins and frees the host memory that no transfer is using. That happens by itself after {@code yonder.gpu.idle}. */
    public void trim() {
        state.trim(0);
    }

    /** Closes this GPU's buffers, as {@link GpuBuffer#close} does, and frees its pinned memory. Can be repeated. */
    @Override
    public void close() {
        state.close();
    }
}
