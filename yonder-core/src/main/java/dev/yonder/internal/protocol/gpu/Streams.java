package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.memory.gpu.GpuContext;
import dev.yonder.internal.protocol.window.sync.Attempts;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;

/**
 * A GPU's streams and events, and the waits for them. A copy is queued only once the user's earlier work is done, and in a stream
 * that it has to itself. So the wait for the user's work can be interrupted, and the wait for a copy is short.
 *
 * <p>Waits poll, since the driver's own waits would hold a virtual thread's carrier and ignore interrupts.
 */
final class Streams {
    private static final long YIELD_NANOS = 1_000_000;
    private static final long LONGEST_PARK_NANOS = 1_000_000;

    private final GpuState gpu;
    private final Handles streams = new Handles();
    private final Handles events = new Handles();

    Streams(GpuState gpu) {
        this.gpu = gpu;
    }

    /** Queues work in a stream of its own, and waits for it. However this ends, the device has finished with that work. */
    void run(ObjLongConsumer<GpuContext> work) {
        gpu.run(driver -> {
            long stream = streams.take(driver::createStream);
            Attempts attempts = new Attempts();
            Runnable drain = () -> awaitIdle(driver, stream);
            try {
                attempts.run(() -> work.accept(driver, stream));
            } finally {
                attempts.run(drain);
                streams.idle.add(stream);
            }
            attempts.throwFirstFailure();
        });
    }

    /** A full heap must not end this wait, or the copy would land in memory that has been given back. */
    private void awaitIdle(GpuContext driver, long stream) {
        while (true) {
            try {
                await(() -> driver.isIdle(stream), "a copy", false);
                return;
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(LONGEST_PARK_NANOS);
            }
        }
    }

    /** Records an event after the work that is now in a user's stream. Never waits. */
    Marker mark(long stream) {
        return gpu.call(driver -> {
            Marker marker = new Marker(events.take(driver::createEvent));
            try {
                driver.record(marker.event, stream);
                return marker;
            } catch (RuntimeException e) {
                marker.close();
                throw e;
            }
        });
    }

    @SuppressWarnings(
            "ThreadPriorityCheck") // A copy takes less than the shortest park, and other pieces may need the core.
    private void await(BooleanSupplier done, String work, boolean interruptible) {
        long start = System.nanoTime();
        boolean warned = false;
        boolean interrupted = false;
        try {
            while (!done.getAsBoolean()) {
                interrupted |= Thread.interrupted();
                if (interruptible && interrupted) {
                    throw new WaitInterruptedException(
                            "rank " + gpu.engine.rank() + " was interrupted while it waited for " + describe(work));
                }
                long waited = System.nanoTime() - start;
                if (waited < YIELD_NANOS) {
                    Thread.yield();
                } else {
                    warned = warned || gpu.engine.warnings().ifLong(() -> describe(work), waited);
                    LockSupport.parkNanos(this, Math.min(waited / 16, LONGEST_PARK_NANOS));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private String describe(String work) {
        return "its GPU, " + gpu.name() + ", to finish " + work;
    }

    void close(GpuContext driver, Attempts attempts) {
        streams.all.forEach(stream -> attempts.run(() -> driver.destroyStream(stream)));
        events.all.forEach(event -> attempts.run(() -> driver.destroyEvent(event)));
    }

    /** A point in a user's stream. Close it once; that does not call the driver, so it may be under the engine lock. */
    final class Marker implements AutoCloseable {
        private final long event;

        private Marker(long event) {
            this.event = event;
        }

        /** Waits until the work before the point is done. */
        void await() {
            Streams.this.await(
                    () -> gpu.call(driver -> driver.isReached(event)), "the earlier work in a buffer's stream", true);
        }

        @Override
        public void close() {
            events.idle.add(event);
        }
    }

    /** The driver's objects of one kind, each of which is made once and used again. */
    private static final class Handles {
        final Queue<Long> all = new ConcurrentLinkedQueue<>();
        final Queue<Long> idle = new ConcurrentLinkedQueue<>();

        long take(LongSupplier maker) {
            Long handle = idle.poll();
            if (handle == null) {
                handle = maker.getAsLong();
                all.add(handle);
            }
            return handle;
        }
    }
}
