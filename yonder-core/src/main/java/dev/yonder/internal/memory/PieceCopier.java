package dev.yonder.internal.memory;

import static dev.yonder.internal.platform.StreamingStores.LINE_BYTES;

import dev.yonder.internal.platform.StreamingStores;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Copies the pieces of large transfers into memory that another core reads, with ordinary or with non-temporal (streaming) stores. Between
 * cores that share a cache, ordinary stores are twice as fast. Between other cores each store has to take its cache
 * line from the reader, and they are three times as slow. Only timing tells which case applies, and that changes when a
 * process or a virtual CPU migrates.
 */
public final class PieceCopier {
    /**
     * Each period starts by timing this many pieces with each kind of store. The fastest counts, since a slow one may
     * be noise.
     */
    private static final int TRIALS = 4;

    private static final int PERIOD = 256;

    /** Streaming stores are never faster than this. If ordinary stores beat it, streaming ones are not even set up. */
    private static final long LEAST_STREAMING_NANOS_PER_KIB = 80;

    private static final int SHORTEST_BYTES = 8 << 10;

    private @Nullable StreamingStores stores;
    private boolean mayOpen = true;
    private long pieces;
    private long ordinaryNanos;
    private long streamingNanos;

    public void copy(RawMemory shared, long offset, MemorySegment source, long sourceOffset, int bytes) {
        if (bytes < SHORTEST_BYTES) {
            shared.copyFrom(offset, source, sourceOffset, bytes);
            return;
        }
        long turn = pieces++ % PERIOD;
        if (turn == 0) {
            ordinaryNanos = Long.MAX_VALUE;
            streamingNanos = Long.MAX_VALUE;
        }
        boolean trial = turn < TRIALS || (turn < 2 * TRIALS && mayStream());
        boolean streams = trial ? turn >= TRIALS : streamingNanos < ordinaryNanos;
        long start = trial ? System.nanoTime() : 0;
        if (streams && stores != null) {
            stream(stores, shared, offset, source, sourceOffset, bytes);
        } else {
            shared.copyFrom(offset, source, sourceOffset, bytes);
        }
        if (trial) {
            note(streams, ((System.nanoTime() - start) << 10) / bytes);
        }
    }

    /** Whether to try streaming stores. The first period is skipped, because page faults distort its timings. */
    private boolean mayStream() {
        if (ordinaryNanos <= LEAST_STREAMING_NANOS_PER_KIB || pieces <= PERIOD) {
            return false;
        }
        if (mayOpen) {
            mayOpen = false;
            stores = StreamingStores.open();
        }
        return stores != null;
    }

    /** Frees the streaming stores. Later copies are ordinary ones. */
    public void close() {
        mayOpen = false;
        if (stores != null) {
            stores.close();
            stores = null;
        }
    }

    private void note(boolean streamed, long nanosPerKib) {
        if (streamed) {
            streamingNanos = Math.min(streamingNanos, nanosPerKib);
        } else {
            ordinaryNanos = Math.min(ordinaryNanos, nanosPerKib);
        }
    }

    static void stream(
            StreamingStores stores, RawMemory shared, long offset, MemorySegment source, long sourceOffset, int bytes) {
        long address = shared.segment().address() + offset;
        long head = -address & (LINE_BYTES - 1);
        long end = head + ((bytes - head) & -LINE_BYTES);
        stores.copy(source.asSlice(sourceOffset + head, end - head), address + head);
        shared.copyFrom(offset, source, sourceOffset, head);
        shared.copyFrom(offset + end, source, sourceOffset + end, bytes - end);
    }
}
