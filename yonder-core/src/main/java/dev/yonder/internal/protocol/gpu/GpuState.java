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
import java.util.concurrent.atomic.AtomicInteger;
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
    private final Set<Allocation> allocated = ConcurrentHashMap.newKeySet();

    /** The context is closed when this GPU is closed and its allocations are freed, which a peer can delay. Each counts 1. */
    private final AtomicInteger contextUsers = new AtomicInteger(1);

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
        Allocation allocation = call(driver -> {
            // The driver has no empty allocations.
            Allocation made = new Allocation(this, driver.allocate(Math.max(1, bytes)), true);
            contextUsers.incrementAndGet();
            allocated.add(made);
            return made;
        });
        long address = allocation.address;
        try {
            streams.run((driver, stream) -> driver.zero(stream, address, Math.max(1, bytes)));
        } catch (RuntimeException e) {
            orLog(allocation::close);
            throw e;
        }
        return GpuRegion.of(allocation, address, bytes);
    }

    /** Frees an allocation, also after {@link #close}. It stays listed meanwhile, so that a concurrent close waits for this. */
    void free(Allocation allocation) {
        assert !engine.isHeldByCurrentThread() : "the driver may wait for the device";
        Attempts attempts = new Attempts();
        attempts.run(() -> context.free(allocation.address));
        attempts.run(this::releaseContext);
        allocated.remove(allocation);
        attempts.throwFirstFailure();
    }

    private void releaseContext() {
        if (contextUsers.decrementAndGet() == 0) {
            context.close();
        }
    }

    /** Whether memory can be kept for a peer after {@link #close}. The owner of a borrowed context may destroy it by then. */
    boolean mayShare() {
        return context.isRetained();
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

    /** Waits for the copies under way, and frees all that no peer has mapped. Transfers that need a further copy fail. Can be repeated. */
    public void close() {
        Attempts attempts = new Attempts();
        guard.close(() -> {
            whenClosed.accept(this);
            mirrors.close();
            pool.close(context, attempts);
            streams.close(context, attempts);
            allocated.forEach(allocation -> attempts.run(allocation::release));
            attempts.run(this::releaseContext);
        });
        LockSupport.unpark(trimmer);
        Threads.join(trimmer);
        attempts.throwFirstFailure();
    }
}
