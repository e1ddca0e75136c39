package dev.yonder.internal.protocol.active;

import dev.yonder.internal.memory.Loan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The buffers into which a rank fetches large active messages. Closing a shared arena stops every thread, so one buffer
 * is kept between messages, and is freed after a second without use. Guarded by the engine lock.
 */
final class LargePayloadBuffers {
    private static final int IDLE_INSPECTIONS = 10;

    private final Set<Room> taken = new HashSet<>();
    private @Nullable Loan spare;
    private int idleInspections;

    /** Takes the spare room if it is large enough. If not, the caller allocates one and gives it to {@link #adopt}. */
    @Nullable
    Room take(long bytes) {
        Loan memory = spare;
        if (memory == null || memory.bytes() < bytes) {
            freeSpare();
            return null;
        }
        spare = null;
        return adopt(memory, bytes);
    }

    /**
     * Allocates a quarter more than a payload needs, so that growing sizes seldom allocate again. The caller holds no
     * lock.
     */
    static Loan allocate(long bytes) {
        return Loan.allocateNative(bytes + bytes / 4);
    }

    Room adopt(Loan memory, long bytes) {
        Room room = new Room(memory, Loan.of(memory.memory().asSlice(0, bytes)));
        room.payload.allowPinning().vouchForArena();
        taken.add(room);
        return room;
    }

    void giveBack(Room room) {
        taken.remove(room);
        room.payload.recall();
        freeSpare();
        spare = room.memory;
        idleInspections = 0;
    }

    void inspect() {
        if (++idleInspections == IDLE_INSPECTIONS) {
            freeSpare();
        }
    }

    void close() {
        List.copyOf(taken).forEach(this::giveBack);
        freeSpare();
    }

    private void freeSpare() {
        if (spare != null) {
            spare.recall();
            spare = null;
        }
    }

    /** A whole buffer, and the part at its start that the payload fills. */
    record Room(Loan memory, Loan payload) {}
}
