package dev.yonder.internal.transport.fabric;

/**
 * Credit-based flow control of the data records between two ranks, in both directions. Some libraries accept whatever
 * arrives and buffer it without limit, so nothing else would slow a sender down.
 */
final class RecordCredit {
    /** What one {@link RecordFormat#CREDIT} gives back. */
    private static final int STEP_BYTES = 1 << 20;

    /** More than two steps, so that a stream flows on while a credit is on its way. */
    private static final int WINDOW_BYTES = 3 * STEP_BYTES;

    /** A library keeps even a short record in a whole buffer. */
    private static final int LEAST_CHARGE_BYTES = 4 << 10;

    private final boolean needed;
    private long outstanding;
    private long consumed;

    RecordCredit(boolean needed) {
        this.needed = needed;
    }

    boolean hasRoom() {
        return outstanding < WINDOW_BYTES;
    }

    void sent(long bytes) {
        outstanding += charge(bytes);
    }

    void returned() {
        outstanding -= STEP_BYTES;
    }

    /** Counts a record that was handed over, which is shorter than a step, and tells whether a credit is due. */
    boolean received(long bytes) {
        consumed += charge(bytes);
        if (consumed < STEP_BYTES) {
            return false;
        }
        consumed -= STEP_BYTES;
        return true;
    }

    private long charge(long bytes) {
        return needed ? Math.max(bytes, LEAST_CHARGE_BYTES) : 0;
    }
}
