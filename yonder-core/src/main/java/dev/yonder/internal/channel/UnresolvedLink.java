package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Link;

/** Stands in for the link to a peer whose address is being looked up. It never has room. */
final class UnresolvedLink implements Link {
    private boolean rung;

    /** Whether {@link #ring} was called, so that the real link has to wake the peer once it exists. */
    boolean wasRung() {
        return rung;
    }

    @Override
    public void ring() {
        rung = true;
    }

    @Override
    public long claim(int bytes) {
        return NO_ROOM;
    }

    @Override
    public RawMemory buffer() {
        throw new IllegalStateException("nothing has been claimed");
    }

    @Override
    public void commit(int id, int bytes) {
        throw new IllegalStateException("nothing has been claimed");
    }

    @Override
    public boolean flush() {
        return false;
    }

    @Override
    public boolean hasUnsent() {
        return false;
    }

    @Override
    public int pieceBytes(long transferBytes) {
        return 1;
    }

    @Override
    public void abandon() {}
}
