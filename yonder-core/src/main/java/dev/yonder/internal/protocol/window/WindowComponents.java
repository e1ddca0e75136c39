package dev.yonder.internal.protocol.window;

import dev.yonder.internal.memory.atomic.Atomics;
import dev.yonder.internal.memory.atomic.Stripes;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.window.access.TargetTable;
import dev.yonder.internal.protocol.window.part.Attachments;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.PartHeader;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.protocol.window.part.WindowMemory;
import dev.yonder.internal.protocol.window.part.WordWakeups;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the objects that access a window (headers, parts, atomics and the target table) on top of its region. */
final class WindowComponents {
    final WindowSpec spec;
    final SharedMemory.Region region;
    final Collectives collectives;
    final MemorySegment hostParts;
    final TargetTable targetTable;
    final WindowMemory own;
    final @Nullable Atomics[] mechanisms;

    WindowComponents(
            WindowContext context,
            WindowSpec spec,
            RegionLayout layout,
            SharedMemory.Region region,
            Collectives collectives) {
        this.spec = spec;
        this.region = region;
        this.collectives = collectives;
        MemorySegment memory = region.memory();
        int[] hostMembers = layout.hostMembers();
        int first = hostMembers[0];
        int self = context.members().rank();
        @Nullable PartHeader[] headers = new PartHeader[hostMembers[hostMembers.length - 1] - first + 1];
        for (int i = 0; i < hostMembers.length; i++) {
            headers[hostMembers[i] - first] = layout.header(memory, i);
        }

        this.hostParts = spec.contiguous() ? layout.parts(memory) : MemorySegment.NULL;
        WordWakeups wakeups = new WordWakeups(context, memory.asSlice(0, WordWakeups.BYTES), headers, first);
        this.targetTable = new TargetTable(context, wakeups, layout.extents(), headers, first);
        this.mechanisms = new Atomics[headers.length];

        WindowMemory[] memories = new WindowMemory[hostMembers.length];
        for (int i = 0; i < hostMembers.length; i++) {
            int rank = hostMembers[i];
            Stripes stripes = new Stripes(
                    Objects.requireNonNull(headers[rank - first]).stripes(), self, () -> new StripeWait(context, rank));
            Atomics atomics = spec.bulkAtomics() ? Atomics.striped(stripes) : Atomics.adaptive(stripes);
            mechanisms[rank - first] = atomics;
            memories[i] = switch (spec.kind()) {
                case ALLOCATE ->
                    new Part(
                            rank,
                            region instanceof AdoptedParts adopted ? adopted.part(i) : layout.part(memory, i),
                            0,
                            atomics);
                case EXPOSE -> new Part(rank, spec.memory(), 0, atomics);
                case DYNAMIC -> new Attachments(rank, atomics);
            };
            targetTable.map(rank, memories[i]);
        }
        this.own = memories[Arrays.binarySearch(hostMembers, self)];
    }
}
