package dev.yonder.internal.protocol.window;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Engine;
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

    private final Site site;
    private final Floorplan plan;

    Assembly(Site site, Wish wish, Floorplan plan, SharedMemory.Region region, Collectives collectives) {
        this.site = site;
        this.wish = wish;
        this.plan = plan;
        this.region = region;
        this.collectives = collectives;
        MemorySegment memory = region.memory();
        int[] mates = plan.mates();
        @Nullable Header[] headers = new Header[site.members().size()];
        for (int i = 0; i < mates.length; i++) {
            headers[mates[i]] = plan.header(memory, i);
        }
        this.hostParts = wish.contiguous() ? plan.parts(memory) : MemorySegment.NULL;
        this.reach = new Reach(site, new Bells(site, memory.asSlice(0, Bells.BYTES), headers), plan.extents(), headers);
        this.mechanisms = new Atomics[headers.length];
        Memory[] memories = new Memory[mates.length];
        for (int i = 0; i < mates.length; i++) {
            int rank = mates[i];
            Stripes stripes =
                    new Stripes(plan.header(memory, i).stripes(), site.members().rank(), this::whileStripeIsHeld);
            Atomics atomics = wish.bulkAtomics() ? Atomics.striped(stripes) : Atomics.lockFree(stripes);
            mechanisms[rank] = atomics;
            memories[i] = switch (wish.kind()) {
                case ALLOCATE -> new Part(rank, plan.part(memory, i), 0, atomics);
                case EXPOSE -> new Part(rank, wish.memory(), 0, atomics);
                case DYNAMIC -> new Attachments(rank, atomics);
            };
            reach.map(rank, memories[i]);
        }
        this.own = memories[Arrays.binarySearch(mates, site.members().rank())];
    }

    /** A thread that serves a peer holds the engine lock and so can hear of no death; it asks the system. */
    private void whileStripeIsHeld(int holder) {
        Engine engine = site.engine();
        int jobRank = site.members().jobRank(holder);
        String need = "it was updating a window atomically";
        engine.checkRunning();
        if (engine.roster().isDead(jobRank)) {
            throw engine.roster().lost(jobRank, need);
        } else if (engine.isHeldByCurrentThread()) {
            if (ProcessHandle.of(plan.process(holder)).isEmpty()) {
                throw new PeerFailedException(jobRank, "rank " + jobRank + " died while " + need);
            }
        } else if (Thread.currentThread().isInterrupted()) {
            throw new WaitInterruptedException("rank " + engine.rank()
                    + " was interrupted while it waited for an atomic update by rank " + jobRank);
        }
    }
}
