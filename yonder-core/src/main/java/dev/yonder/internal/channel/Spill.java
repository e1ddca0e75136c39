package dev.yonder.internal.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.memory.BufferPool.Buffer;

/** Frames whose sender could not wait, packed in a pooled buffer that stands in the peer's queue. */
final class Spill extends FrameWriter implements Outgoing {
    private static final int USUAL_BYTES = 1 << 12;

    private final Engine engine;
    private final Traffic traffic;
    private final Buffer buffer;
    private long read;
    private long packed;

    Spill(Engine engine, Traffic traffic, int firstFrameBytes) {
        this.engine = engine;
        this.traffic = traffic;
        this.buffer = engine.pool().take(Math.max(firstFrameBytes, USUAL_BYTES));
        this.memory = buffer.chunk();
        this.read = buffer.offset();
        this.packed = read;
        engine.countSpilled(traffic, buffer.capacity());
    }

    boolean fits(int bytes) {
        return packed + bytes <= buffer.offset() + buffer.capacity();
    }

    void open(long framePrefix) {
        open(packed, framePrefix);
    }

    @Override
    public void end() {
        packed = cursor;
    }

    @Override
    public boolean writeTo(Peer peer) {
        while (read < packed) {
            long next = memory.get(JAVA_LONG_UNALIGNED, read);
            FrameWriter copy = peer.begin(next, Frame.bytes(next));
            if (copy == null) {
                return false;
            }
            copy.payload(memory, read + Frame.PREFIX_BYTES, Frame.bytes(next) - Frame.PREFIX_BYTES)
                    .end();
            read += Frame.bytes(next);
        }
        return true;
    }

    @Override
    public void written() {
        engine.countSpilled(traffic, -buffer.capacity());
        engine.pool().giveBack(buffer);
    }

    @Override
    public void dropped(Peer peer) {
        written();
    }
}
