package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The origin's view of the layouts that one target has cached. The origin alone chooses the slot that a new layout
 * replaces, so it needs no answer and can send the layout in the same packet as its first use. Guarded by the engine
 * lock.
 */
final class LayoutSlots {
    /** The table grows beyond this only when all slots are pinned by transfers in flight. */
    private static final int USUAL_SLOTS = 32;

    private final Route route;

    /** The least recently used comes first. */
    private final Map<Layout, Slot> slots = new LinkedHashMap<>(USUAL_SLOTS, 0.75f, true);

    LayoutSlots(Route route) {
        this.route = route;
    }

    /** Returns the layout's slot, pinned. The caller decrements {@code pins} when its transfer ends. */
    Slot pin(Layout layout) {
        Slot slot = slots.get(layout);
        if (slot == null) {
            slot = vacate();
            slots.put(layout, slot);
            describe(slot, MemorySegment.ofArray(layout.encode()));
        }
        slot.pins++;
        return slot;
    }

    private Slot vacate() {
        if (slots.size() >= USUAL_SLOTS) {
            for (Iterator<Slot> oldest = slots.values().iterator(); oldest.hasNext(); ) {
                Slot slot = oldest.next();
                if (slot.pins == 0) {
                    oldest.remove();
                    return slot;
                }
            }
        }
        return new Slot(slots.size());
    }

    private void describe(Slot slot, MemorySegment description) {
        for (long position = 0; position < description.byteSize(); position += route.pieceBytes()) {
            int bytes = (int) Math.min(route.pieceBytes(), description.byteSize() - position);
            route.force(Wire.DESCRIBE, 4, bytes)
                    .word(slot.number)
                    .word(position)
                    .word(description.byteSize())
                    .payload(description, position, bytes)
                    .end();
        }
    }

    static final class Slot {
        final int number;
        int pins;

        private Slot(int number) {
            this.number = number;
        }
    }
}
