package dev.yonder.internal.protocol.window;

import dev.yonder.internal.memory.RevocableViews;
import dev.yonder.internal.transport.SharedMemory.Region;
import java.lang.foreign.MemorySegment;

/**
 * A region that is cut into the regions of several windows, so that they share the cost of mapping and unmapping it. A
 * paused thread may write to a piece that is closed. So no byte is given out again until the segments of all pieces have
 * been made invalid. The memory is freed once the slab and all its pieces are closed. Thread-safe.
 */
final class Slab {
    private final Region region;
    private final long bytes;
    private final boolean reusable;
    private RevocableViews views = new RevocableViews();
    private long usedBytes;
    private int openPieces;
    private boolean reused;
    private boolean closed;

    /** A slab can be {@code reusable} only if {@linkplain RevocableViews#arePossible views are possible}. */
    Slab(Region region, boolean reusable) {
        this.region = region;
        this.bytes = region.memory().byteSize();
        this.reusable = reusable;
    }

    long bytes() {
        return bytes;
    }

    boolean isReusable() {
        return reusable;
    }

    synchronized boolean hasRoomFor(long pieceBytes) {
        return !closed && pieceBytes <= bytes - usedBytes;
    }

    /**
     * Cuts the next piece, which starts on a page of its own.
     *
     * @param zeroes whether this rank is the one of its host that clears what earlier windows left
     */
    synchronized Region cut(long pieceBytes, boolean zeroes) {
        assert hasRoomFor(pieceBytes);
        MemorySegment whole = reusable ? views.of(0, region.memory()) : region.memory();
        Piece piece = new Piece(whole.asSlice(usedBytes, pieceBytes));
        if (reused && zeroes) {
            piece.memory.fill((byte) 0);
        }
        usedBytes += RegionLayout.wholePages(pieceBytes);
        openPieces++;
        closed = !reusable && usedBytes >= bytes;
        return piece;
    }

    /** Makes the segments of all pieces invalid if all are closed, and tells whether this rank has lost its access. */
    synchronized boolean tryRevoke() {
        return openPieces == 0 && views.tryRevoke();
    }

    /** Starts again at the first byte, after {@link #tryRevoke} has succeeded on every rank that maps the slab. */
    synchronized void reuse() {
        assert reusable && !closed && openPieces == 0;
        views = new RevocableViews();
        usedBytes = 0;
        reused = true;
    }

    /** Whether the memory is kept only for windows to come. */
    synchronized boolean isSpare() {
        return !closed && openPieces == 0;
    }

    /** Gives up the room that is left. Returns false, and can be repeated, while a channel uses the memory. */
    synchronized boolean tryClose() {
        try {
            if (isSpare()) {
                free();
            }
            closed = true;
            return true;
        } catch (IllegalStateException inUse) {
            return false;
        }
    }

    private void free() {
        if (!views.tryRevoke()) {
            throw new IllegalStateException("a channel is using the memory of a closed window");
        }
        region.close();
    }

    private final class Piece implements Region {
        private final MemorySegment memory;
        private boolean open = true;

        Piece(MemorySegment memory) {
            this.memory = memory;
        }

        @Override
        public MemorySegment memory() {
            return memory;
        }

        /** The handle of the whole slab. */
        @Override
        public String handle() {
            return region.handle();
        }

        @Override
        public void seal() {
            region.seal();
        }

        @Override
        public void close() {
            synchronized (Slab.this) {
                if (open) {
                    if (closed && openPieces == 1) {
                        free();
                    }
                    openPieces--;
                    open = false;
                }
            }
        }
    }
}
