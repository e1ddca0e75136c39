package dev.yonder.internal.protocol.window;

import dev.yonder.internal.memory.atomic.Atomics;
import dev.yonder.internal.memory.atomic.Stripes;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.window.access.Reach;
import dev.yonder.internal.protocol.window.part.Attachments;
import dev.yonder.internal.protocol.window.part.Bells;
import dev.yonder.internal.protocol.window.part.Header;
import dev.yonder.internal.protocol.window.part.Memory;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.Site;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pieces of a window, put together from its region. */
final class Assembly {
    final Wish wish;
    final SharedMemory.Region region;
    final Collectives collectives;
    final MemorySegment hostParts;
    final Reach reach;
    final Memory own;
    final @Nullable Atomics[] mechanisms;

    Assembly(Site site, Wish wish, Floorplan plan, SharedMemory.Region region, Collectives collectives) {
        this.wish = wish;
        this.region = region;
        this.collectives = collectives;
        MemorySegment memory = region.memory();
        int[] mates = plan.mates();
        int first = mates[0];
        int self = site.members().rank();
        @Nullable Header[] headers = new Header[mates[mates.length - 1] - first + 1];
        for (int i = 0; i < mates.length; i++) {
            headers[mates[i] - first] = plan.header(memory, i);
        }

        this.hostParts = wish.contiguous() ? plan.parts(memory) : MemorySegment.NULL;
        Bells bells = new Bells(site, memory.asSlice(0, Bells.BYTES), headers, first);
        this.reach = new Reach(site, bells, plan.extents(), headers, first);
        this.mechanisms = new Atomics[headers.length];

        Memory[] memories = new Memory[mates.length];
        for (int i = 0; i < mates.length; i++) {
            int rank = mates[i];
            Stripes stripes = new Stripes(
                    Objects.requireNonNull(headers[rank - first]).stripes(), self, () -> new StripeWait(site, rank));
            Atomics atomics = wish.bulkAtomics() ? Atomics.striped(stripes) : Atomics.adaptive(stripes);
            mechanisms[rank - first] = atomics;
            memories[i] = switch (wish.kind()) {
                case ALLOCATE ->
                    new Part(
                            rank,
                            region instanceof AdoptedParts adopted ? adopted.part(i) : plan.part(memory, i),
                            0,
                            atomics);
                case EXPOSE -> new Part(rank, wish.memory(), 0, atomics);
                case DYNAMIC -> new Attachments(rank, atomics);
            };
            reach.map(rank, memories[i]);
        }
        this.own = memories[Arrays.binarySearch(mates, self)];
    }
}
