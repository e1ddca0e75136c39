package dev.yonder.internal.protocol.window;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies this rank's part of a window to private memory after an eviction. The evicted rank may still write to the
 * shared memory, since nobody can remove its mapping or stop a copy in which it was paused. This operation completes
 * when the part has moved. Guarded by the engine lock.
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

    /**
     * Makes the copy, or waits for the thread that makes it. Call it with no lock, after all survivors have stopped
     * writing to the part.
     */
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
            // Another thread has closed the window, and that has already failed this operation.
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
