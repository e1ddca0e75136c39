package dev.yonder.internal.transport.shm;

import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rings that peers write to this rank. A poll reads only the few that were busy lately. The writer of any other
 * ring sets a notice bit in the {@link Doorbell}, so an empty poll costs the same however many peers there are.
 */
final class IncomingRings {
    static final int MOST_POLLED = 16;

    private final Doorbell doorbell;
    private final int slots;
    private final IntFunction<@Nullable RingReader> adopt;

    private @Nullable RingReader[] bySlot = {};
    private RingReader[] polled = {};

    /** Where the next poll begins, so that a busy ring cannot keep the others waiting. */
    private int first;

    /** The notices that have been taken, and whose rings may still hold records. */
    private long due;

    /** The function opens the ring in a slot, or gives null if no sender has begun to use that. */
    IncomingRings(Doorbell doorbell, int slots, IntFunction<@Nullable RingReader> adopt) {
        this.doorbell = doorbell;
        this.slots = slots;
        this.adopt = adopt;
    }

    boolean poll() {
        boolean happened = (due != 0 || doorbell.hasNotices()) && readNoticed();
        RingReader[] rings = polled;
        int next = first;
        for (int left = rings.length; left > 0; left--) {
            int outcome = rings[next].read();
            next = next + 1 == rings.length ? 0 : next + 1;
            if (outcome == RingReader.ENOUGH) {
                first = next;
                return true;
            }
            happened |= outcome == RingReader.READ;
        }
        return happened;
    }

    private boolean readNoticed() {
        due |= doorbell.takeNotices();
        for (long notices = due; notices != 0; notices &= notices - 1) {
            int bit = Long.numberOfTrailingZeros(notices);
            boolean unread = false;
            for (int slot = bit; slot < slots; slot += Long.SIZE) {
                unread |= readOrPoll(ring(slot));
            }
            if (!unread) {
                due &= ~(1L << bit);
            }
        }
        return true;
    }

    /**
     * Adds a noticed ring to those that are polled, or reads it now if there is no room. Tells whether it needs another
     * notice.
     */
    private boolean readOrPoll(@Nullable RingReader ring) {
        if (ring == null || ring.isPolled() || !ring.hasNext()) {
            return false;
        }
        if (polled.length < MOST_POLLED) {
            polled = Arrays.copyOf(polled, polled.length + 1);
            polled[polled.length - 1] = ring;
            ring.setPolled(true);
            return false;
        }
        ring.read();
        return ring.hasNext();
    }

    private @Nullable RingReader ring(int slot) {
        RingReader ring = slot < bySlot.length ? bySlot[slot] : null;
        if (ring == null && (ring = adopt.apply(slot)) != null) {
            bySlot = slot < bySlot.length ? bySlot : Arrays.copyOf(bySlot, Math.min(slots, 2 * slot + 1));
            bySlot[slot] = ring;
        }
        return ring;
    }

    /** Opens the first rings even if no notice has come, as from a sender that died just before it could leave one. */
    void adoptFirst(int count) {
        for (int slot = 0; slot < count; slot++) {
            ring(slot);
        }
    }

    /** Has the next poll look at every ring. */
    void noticeAll() {
        due = -1;
    }

    /** Stops looking at the rings that have had nothing since the last call. */
    void dropQuiet() {
        int kept = 0;
        for (RingReader ring : polled) {
            if (ring.wasQuiet()) {
                ring.setPolled(false);
                due = ring.hasNext() ? -1 : due;
            } else {
                polled[kept++] = ring;
            }
        }
        if (kept < polled.length) {
            polled = Arrays.copyOf(polled, kept);
            first = 0;
        }
    }

    /** The number of rings that every poll looks at, for tests. */
    int polledRings() {
        return polled.length;
    }
}
