package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.memory.Loan;
import java.util.ArrayList;
import java.util.List;

/**
 * A rank's temporary memory for collectives. Fresh pages and the closing of an arena cost more than a large call itself, so
 * a few large buffers are kept for as long as calls keep coming. Thread-safe.
 */
final class Scratch {
    /** Sizes are rounded up to this, so that a spare serves calls whose sizes keep changing. */
    private static final long GRAIN_BYTES = 256 << 10;

    private static final int MOST_SPARES = 4;
    private static final int IDLE_INSPECTIONS = 10;

    private final List<Loan> spares = new ArrayList<>();
    private int idleFor;

    Loan take(long bytes) {
        synchronized (this) {
            for (int i = 0; i < spares.size(); i++) {
                if (spares.get(i).bytes() >= bytes) {
                    return spares.remove(i);
                }
            }
        }
        return Loan.allocateNative(Math.ceilDiv(bytes, GRAIN_BYTES) * GRAIN_BYTES);
    }

    synchronized void giveBack(Loan loan) {
        idleFor = 0;
        spares.add(loan);
        if (spares.size() > MOST_SPARES) {
            spares.removeFirst().recall();
        }
    }

    synchronized void inspect() {
        if (!spares.isEmpty() && ++idleFor > IDLE_INSPECTIONS) {
            clear();
        }
    }

    synchronized void clear() {
        spares.forEach(Loan::recall);
        spares.clear();
    }
}
