package dev.yonder.internal.message;

import dev.yonder.internal.memory.Loan;
import org.jspecify.annotations.Nullable;

/**
 * The room into which a rank fetches one large active message at a time. It is kept from one message to the next, since
 * freeing shared memory stops every thread, and is freed after a second without use. Guarded by the engine lock.
 */
final class LargePayloads {
    private static final int IDLE_INSPECTIONS = 10;

    private @Nullable Loan room;
    private boolean inUse;
    private int idleInspections;

    /** Takes the room if it is large enough. If not, the caller allocates one, with no lock, and gives it to {@link #adopt}. */
    @Nullable
    Loan take(long bytes) {
        inUse = true;
        if (room == null || room.bytes() < bytes) {
            return null;
        }
        Loan range = Loan.of(room.memory().asSlice(0, bytes));
        range.vouchForArena();
        return range;
    }

    /** New room for a payload, with some to spare, so that growing sizes seldom need another. */
    static Loan allocate(long bytes) {
        return Loan.allocateNative(bytes + bytes / 4);
    }

    void adopt(Loan larger) {
        free();
        room = larger;
    }

    void giveBack(Loan range) {
        range.recall();
        inUse = false;
        idleInspections = 0;
    }

    void inspect() {
        if (!inUse && ++idleInspections == IDLE_INSPECTIONS) {
            free();
        }
    }

    void free() {
        if (room != null) {
            room.recall();
            room = null;
        }
    }
}
