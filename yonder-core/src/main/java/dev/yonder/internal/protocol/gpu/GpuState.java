package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.GpuException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.gpu.GpuContext;
import dev.yonder.internal.platform.ServiceThread;
import dev.yonder.internal.platform.Threads;
import dev.yonder.internal.protocol.window.sync.Attempts;
import dev.yonder.internal.settings.Setting;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One rank's use of one GPU. All driver calls go through it, and it tracks what must be freed when it closes.
 * Thread-safe.
 */
public final class GpuState {
    private static final long LEAST_TRIM_PERIOD_NANOS = 1_000_000;

    final Engine engine;
    final Streams streams = new Streams(this);
    final PinnedPool pool;
    final MirrorPool mirrors = new MirrorPool();

    /** The allocations of this rank's own that have not been freed. */
    final Set<Long> allocated = ConcurrentHashMap.newKeySet();

    private final GpuContext context;
    private final Consumer<GpuState> whenClosed;
    private final CloseGuard guard = new CloseGuard("the GPU is closed");
    private final Thread trimmer;

    GpuState(Engine engine, GpuContext context, Consumer<GpuState> whenClosed) {
        this.engine = engine;
        this.context = context;
        this.whenClosed = whenClosed;
        this.pool = new PinnedPool(this, engine.settings());
        this.trimmer = ServiceThread.start("yonder-gpu-" + engine.rank(), this::trimUntilClosed);
    }

    public String name() {
        return context.name();
    }

    /** Allocates zeroed memory. */
    public GpuRegion allocate(long bytes) {
        requireSize(bytes);
        long address = call(driver -> {
            // The driver has no empty allocations.
            long start = driver.allocate(Math.max(1, bytes));
            allocated.add(start);
            return start;
        });
        Allocation allocation = new Allocation(this, address, true);
        try {
            streams.run((driver, stream) -> driver.zero(stream, address, Math.max(1, bytes)));
        } catch (RuntimeException e) {
            orLog(allocation::close);
            throw e;
        }
        return GpuRegion.of(allocation, address, bytes);
    }

    /** Wraps memory that another library allocated and will free. */
    public GpuRegion wrap(long address, long bytes) {
        requireSize(bytes);
        run(driver -> {
            if (bytes > 0) {
                driver.checkOwn(address, bytes);
            }
        });
        return GpuRegion.of(new Allocation(this, address, false), address, bytes);
    }

    private static void requireSize(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a buffer cannot have " + bytes + " bytes");
        }
    }

    /** Calls the driver, and keeps the GPU open meanwhile. */
    <T> T call(Function<GpuContext, T> calls) {
        assert !engine.isHeldByCurrentThread() : "the driver may wait for the device";
        try (var _ = guard.enter()) {
            return calls.apply(context);
        }
    }

    void run(Consumer<GpuContext> calls) {
        call(driver -> {
            calls.accept(driver);
            return driver;
        });
    }

    /** Frees something, unless {@link #close} has freed it with all the rest. */
    void unlessClosed(Consumer<GpuContext> calls) {
        assert !engine.isHeldByCurrentThread() : "the driver may wait for the device";
        guard.unlessClosed(() -> calls.accept(context));
    }

    boolean isOpen() {
        return guard.isOpen();
    }

    void checkOpen() {
        guard.checkOpen();
    }

    /** Cleans up where no caller could be told of a driver's error. */
    void orLog(Runnable cleanUp) {
        try {
            cleanUp.run();
        } catch (GpuException e) {
            System.getLogger("dev.yonder")
                    .log(System.Logger.Level.WARNING, "rank " + engine.rank() + ": " + e.getMessage());
        }
    }

    public long pinnedBytes() {
        return pool.pinnedBytes();
    }

    /** Frees the host memory that no transfer has used for so long. */
    public void trim(long idleNanos) {
        mirrors.trim(idleNanos);
        pool.trim(idleNanos);
    }

    private void trimUntilClosed() {
        long idleNanos = engine.settings().number(Setting.GPU_IDLE);
        while (guard.isOpen()) {
            orLog(() -> trim(idleNanos));
            LockSupport.parkNanos(this, Math.max(LEAST_TRIM_PERIOD_NANOS, idleNanos / 2));
        }
    }

    /** Waits for the copies under way, and frees all. Transfers that need a further copy fail. Can be repeated. */
    public void close() {
        Attempts attempts = new Attempts();
        guard.close(() -> {
            whenClosed.accept(this);
            mirrors.close();
            pool.close(context, attempts);
            streams.close(context, attempts);
            allocated.forEach(address -> attempts.run(() -> context.free(address)));
            attempts.run(context::close);
        });
        LockSupport.unpark(trimmer);
        Threads.join(trimmer);
        attempts.throwFirstFailure();
    }
}
