package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;

/** Fills a frame in the room that a peer's link has given for it. */
final class LinkWriter extends FrameWriter {
    private final Peer peer;
    private int id;
    private int bytes;
    private long start;

    LinkWriter(Peer peer) {
        this.peer = peer;
    }

    @SuppressWarnings("ReferenceEquality") // The test spares the collector's write barrier.
    LinkWriter open(int frameId, RawMemory room, long offset, int frameBytes) {
        if (memory != room) {
            memory = room;
        }
        id = frameId;
        bytes = frameBytes;
        start = offset;
        cursor = offset;
        return this;
    }

    @Override
    void fillLong(Object source, long offset, int payloadBytes) {
        peer.link().fillPiece(cursor, source, offset, payloadBytes);
    }

    @Override
    public void end() {
        commit();
        peer.pushLater();
    }

    @Override
    public void hold() {
        commit();
    }

    @Override
    public void send() {
        commit();
        peer.push();
    }

    private void commit() {
        assert cursor == start + bytes : "a frame of " + bytes + " bytes was filled with " + (cursor - start);
        peer.commit(id, memory, start, bytes);
    }
}
