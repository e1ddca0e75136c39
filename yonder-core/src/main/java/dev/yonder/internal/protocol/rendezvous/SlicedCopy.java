package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.protocol.rendezvous.PathSelector.Copier;

/** A direct copy that runs one slice in each round of progress, so that the engine lock is freed between slices. */
record SlicedCopy(
        Engine engine, Peer peer, Completion<?> transfer, Copier copier, long bytes, Runnable done, Runnable failed) {
    /** An empty frame, sent before the last slice of a long copy. It wakes the peer in time for the copy's end. */
    static final int WAKE_UP = FrameTable.MESSAGE + 23;

    private static final long SLICE_BYTES = 1 << 20;
    private static final long LONG_COPY_BYTES = 4 * SLICE_BYTES;

    void start() {
        engine.later(() -> step(0));
    }

    private void step(long offset) {
        long count = Math.min(SLICE_BYTES, bytes - offset);
        if (offset >= LONG_COPY_BYTES && offset + count == bytes) {
            peer.post(WAKE_UP);
            peer.push();
        }
        if (transfer.isOver() || !copy(offset, count)) {
            failed.run();
        } else if (offset + count < bytes) {
            engine.later(() -> step(offset + count));
        } else {
            done.run();
        }
    }

    private boolean copy(long offset, long count) {
        try {
            return copier.copy(offset, count);
        } catch (IllegalStateException arenaClosed) {
            return false;
        }
    }
}
