package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.DataType;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;

/**
 * A small put that waits outside the ring, so that it can travel in one frame with its flush. The target polls the cache
 * line of the ring's next record, so each separate write to that line has to fetch it again. The put goes by itself ahead
 * of the route's next other frame, or in the next round of progress. Guarded by the engine lock.
 */
final class StagedPut implements Runnable {
    /** Above this, the further copy costs more than one fetch of a cache line. */
    static final int MOST_BYTES = 256;

    private final Route route;
    private final Engine engine;
    private final MemorySegment data = MemorySegment.ofArray(new long[MOST_BYTES / Long.BYTES]);
    private long offset;

    /** The size of the put, or 0 if there is none. */
    private int bytes;

    private boolean scheduled;

    StagedPut(Route route, Engine engine) {
        this.route = route;
        this.engine = engine;
    }

    boolean isEmpty() {
        return bytes == 0;
    }

    void put(long targetOffset, MemorySegment source, long sourceOffset, int count) {
        MemorySegment.copy(source, sourceOffset, data, 0, count);
        stage(targetOffset, count);
    }

    void store(long targetOffset, DataType type, long bits) {
        Scalars.set(data, 0, type, bits);
        stage(targetOffset, type.bytes());
    }

    private void stage(long targetOffset, int count) {
        assert isEmpty();
        if (!scheduled) {
            engine.later(this);
            scheduled = true;
        }
        offset = targetOffset;
        bytes = count;
        route.noteWrite();
    }

    /** Packs the put as a PUT or a PUT_FLUSH. A route stages one put for each answered flush, which bounds the queue. */
    void pack(int type) {
        FrameWriter frame = route.peer().force(Traffic.ONE_SIDED, type, 2, bytes);
        frame.word(route.key()).word(offset).payload(data, 0, bytes).end();
        bytes = 0;
    }

    /** Runs in a round of progress. */
    @Override
    public void run() {
        scheduled = false;
        if (!isEmpty() && !engine.isFinishing()) {
            pack(Wire.PUT);
        }
    }
}
