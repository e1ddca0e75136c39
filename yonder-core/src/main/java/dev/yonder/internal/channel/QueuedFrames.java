package dev.yonder.internal.channel;

import dev.yonder.internal.memory.BufferPool.Buffer;

/**
 * Copies of frames that found no room or credit, packed in a pooled buffer that waits in the peer's send queue. Each
 * frame is preceded by a word with its size in the high half and its id in the low half.
 */
final class QueuedFrames extends FrameWriter implements Outgoing {
    private static final int USUAL_BYTES = 1 << 12;

    private final Engine engine;
    private final Traffic traffic;
    private final Buffer buffer;
    private long read;
    private long packed;

    QueuedFrames(Engine engine, Traffic traffic, int firstFrameBytes) {
        this.engine = engine;
        this.traffic = traffic;
        this.buffer = engine.pool().take(Math.max(Long.BYTES + firstFrameBytes, USUAL_BYTES));
        this.read = buffer.offset();
        this.packed = read;
        engine.countQueued(traffic, buffer.capacity());
    }

    boolean fits(int bytes) {
        return packed + Long.BYTES + bytes <= buffer.offset() + buffer.capacity();
    }

    FrameWriter open(int id, int bytes) {
        memory = buffer.memory();
        cursor = packed;
        return word(Frame.pair(bytes, id));
    }

    @Override
    public void end() {
        packed = cursor;
    }

    /** Does not push: the frames are sent when this buffer reaches the head of the queue. */
    @Override
    public void send() {
        end();
    }

    @Override
    public boolean writeTo(Peer peer) {
        while (read < packed) {
            long label = buffer.memory().getLong(read);
            int bytes = Frame.high(label);
            FrameWriter copy = peer.begin(Frame.low(label), bytes);
            if (copy == null) {
                return false;
            }
            copy.memory.copyFrom(copy.skip(bytes), buffer.memory(), read + Long.BYTES, bytes);
            copy.end();
            read += Long.BYTES + bytes;
        }
        return true;
    }

    @Override
    public void written() {
        engine.countQueued(traffic, -buffer.capacity());
        engine.pool().giveBack(buffer);
    }

    @Override
    public void dropped(Peer peer) {
        written();
    }
}
