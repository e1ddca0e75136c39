package dev.yonder.internal.protocol.window;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves this rank's part of a window into private memory, out of the reach of an evicted rank. Nothing can take away that rank's
 * mapping, or stop a copy in which it was paused. It ends when the part has moved. Guarded by the engine lock.
 */
final class Evacuation extends Completion.Plain {
    private final Engine engine;
    private final MemorySegment shared;
    private @Nullable PrivateRegion region;
    private boolean begun;

    Evacuation(Engine engine, MemorySegment shared) {
        this.engine = engine;
        this.shared = shared;
    }

    /** Makes the copy, or waits for the thread that does. With no lock, once no survivor writes to the part any more. */
    void run() {
        boolean first = engine.locked(() -> {
            boolean due = !begun && !isOver();
            begun = true;
            return due;
        });
        if (first) {
            copy();
        }
        engine.waiting().await(this);
    }

    private void copy() {
        PrivateRegion copy;
        try {
            copy = new PrivateRegion(shared.byteSize());
        } catch (LimitExceededException noRoom) {
            engine.run(() -> fail(noRoom));
            return;
        }
        try {
            copy.memory().copyFrom(shared);
        } catch (IllegalStateException freed) {
            // The window has been closed meanwhile, which has ended this.
        }
        engine.run(() -> {
            if (isOver()) {
                copy.close();
            } else {
                region = copy;
                succeed();
            }
        });
    }

    /** The part in its new place, once this has succeeded. */
    MemorySegment part() {
        return Objects.requireNonNull(region).memory().asSlice(0, shared.byteSize());
    }

    /** Frees the copy. Can be repeated. */
    void close() {
        fail(new IllegalStateException("the window is closed"));
        if (region != null) {
            region.close();
            region = null;
        }
    }

    @Override
    public String describe() {
        return "the survivors of an eviction to stop writing to a window";
    }

    @Override
    public Need need() {
        return Need.TRANSFER;
    }
}
