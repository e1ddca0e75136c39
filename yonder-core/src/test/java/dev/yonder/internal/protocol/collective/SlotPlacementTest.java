package dev.yonder.internal.protocol.collective;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SlotPlacementTest {
    private record Slot(long start, long end) {}

    @Property(seed = "1", tries = 100)
    void aSlotOverlapsNoneThatALateRankMayStillRead(@ForAll long seed) {
        Random sizes = new Random(seed);
        ArrayDeque<Slot> unread = new ArrayDeque<>();
        long start = 0;
        for (int round = 0; round < 200; round++) {
            long bytes = Slots.CAPACITY - sizes.nextLong(sizes.nextInt(8) == 0 ? Slots.CAPACITY : 100);
            start = Slots.slotAfter(start, bytes);
            Slot slot = new Slot(start, start + bytes);

            assertThat(start).isBetween(Slots.FIRST_SLOT, Slots.BYTES_PER_RANK - bytes);
            assertThat(unread).noneMatch(other -> other.start < slot.end && slot.start < other.end);

            unread.addLast(slot);
            if (unread.size() == Slots.CELLS) {
                unread.removeFirst();
            }
        }
    }
}
