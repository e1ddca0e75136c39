package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.platform.ServiceThread;
import dev.yonder.internal.platform.Threads;
import dev.yonder.internal.security.TlsContext;
import dev.yonder.internal.security.TlsWarmUp;
import dev.yonder.internal.settings.Settings;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** What a lane's encrypted connections share. It is made for the first of them. */
final class TlsLane implements AutoCloseable {
    /** A lane that has moved this much is likely to move enough more to repay a {@link TlsWarmUp}. */
    private static final int WARM_UP_AFTER_BYTES = 256 << 10;

    final TlsContext context;
    final TlsBuffers buffers = new TlsBuffers();
    final Set<TlsSetup> openings = new LinkedHashSet<>();
    private final BlockingQueue<Runnable> steps = new LinkedBlockingQueue<>();
    private final Thread worker;
    private long bytesMoved;
    private volatile @Nullable OutOfMemoryError lostStep;
    private volatile boolean closed;

    TlsLane(Settings settings, int rank) {
        context = new TlsContext(settings);
        worker = ServiceThread.start("yonder-tls-" + rank, this::work);
    }

    /** Runs work outside the engine lock. A step of a handshake takes milliseconds, and far more in a cold JVM. */
    void compute(Runnable step) {
        steps.add(step);
    }

    /** Counts bytes that are about to be encrypted or decrypted. */
    void count(int bytes) {
        if (bytesMoved < WARM_UP_AFTER_BYTES) {
            bytesMoved += bytes;
            if (bytesMoved >= WARM_UP_AFTER_BYTES) {
                compute(TlsWarmUp::run);
            }
        }
    }

    /** Throws if the heap had no room for a step's result, since its connection would wait for ever. */
    void inspect() {
        OutOfMemoryError error = lostStep;
        if (error != null) {
            throw error;
        }
        if (!openings.isEmpty()) {
            List.copyOf(openings).forEach(TlsSetup::inspect);
        }
    }

    /** Waits for a step that is under way, so that no thread outlives the lane. */
    @Override
    public void close() {
        closed = true;
        worker.interrupt();
        Threads.join(worker);
    }

    private void work() {
        while (!closed) {
            try {
                steps.take().run();
            } catch (InterruptedException e) {
                // A user's trust manager may swallow an interrupt or leave one behind, so only the flag ends this.
            } catch (OutOfMemoryError e) {
                lostStep = e;
            }
        }
    }
}
