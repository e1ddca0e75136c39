package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.SharedMemory;
import org.jspecify.annotations.Nullable;

/** Bounds the shared memory that one rank's slots take, over all its teams. Thread-safe. */
final class SlotPool {
    private final Engine engine;
    private long takenBytes;

    SlotPool(Engine engine) {
        this.engine = engine;
    }

    /**
     * Reserves room for this rank's slots in one team, and returns the host's shared memory. Returns null if the limit
     * is reached or no transport shares memory.
     */
    synchronized @Nullable SharedMemory take() {
        if (takenBytes + Slots.BYTES_PER_RANK > engine.settings().number(Setting.SLOT_POOL_BYTES)) {
            return null;
        }
        SharedMemory shared = engine.directory().sharedMemory();
        if (shared != null) {
            takenBytes += Slots.BYTES_PER_RANK;
        }
        return shared;
    }

    synchronized void giveBack() {
        takenBytes -= Slots.BYTES_PER_RANK;
    }

    synchronized long takenBytes() {
        return takenBytes;
    }
}
