package dev.yonder.internal.protocol.collective;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sets up the slots of a team's local ranks, and owns the mapping. Local rank 0 creates the memory and broadcasts its
 * handle. An all-gather then tells whether every rank has mapped it; if not, none uses slots.
 */
final class SlotSetup {
    private static final int HANDLE_BYTES = 96;
    private static final byte MAPPED = 1;

    private final SlotPool pool;
    private final Group hostMembers;
    private SharedMemory.@Nullable Region region;

    SlotSetup(SlotPool pool, Group hostMembers) {
        this.pool = pool;
        this.hostMembers = hostMembers;
    }

    void plan(Schedule schedule) {
        TreeAlgorithms trees = new TreeAlgorithms(schedule);
        long handle = schedule.temporary(HANDLE_BYTES);
        long answers = schedule.temporary(hostMembers.size());
        if (hostMembers.self() == 0) {
            schedule.run(this::create, handle, HANDLE_BYTES);
        }
        trees.broadcast(hostMembers, handle, HANDLE_BYTES);
        if (hostMembers.self() > 0) {
            schedule.run(this::map, handle, HANDLE_BYTES);
        }
        schedule.run(answer -> answer.fill(region == null ? 0 : MAPPED), answers + hostMembers.self(), 1);
        trees.allGather(hostMembers, answers, new BlockOffsets().every(1, hostMembers.size()));
        schedule.run(this::settle, answers, hostMembers.size());
    }

    private void create(MemorySegment handle) {
        obtain("");
        byte[] text = region == null ? new byte[0] : region.handle().getBytes(US_ASCII);
        handle.copyFrom(MemorySegment.ofArray(Arrays.copyOf(text, HANDLE_BYTES)));
    }

    private void map(MemorySegment handle) {
        String text = new String(bytesOf(handle), US_ASCII).replace("\0", "");
        if (!text.isEmpty()) {
            obtain(text);
        }
    }

    private void obtain(String handle) {
        SharedMemory shared = pool.take();
        if (shared == null) {
            return;
        }
        try {
            region = handle.isEmpty()
                    ? shared.createLazily(hostMembers.size() * Slots.BYTES_PER_RANK)
                    : shared.mapLazily(handle);
        } catch (YonderException noMemoryOrDescriptor) {
            // The team works without slots.
            region = null;
        } finally {
            if (region == null) {
                pool.giveBack();
            }
        }
    }

    private void settle(MemorySegment answers) {
        for (byte answer : bytesOf(answers)) {
            if (answer != MAPPED) {
                close();
            }
        }
        if (region != null) {
            region.seal();
        }
    }

    private static byte[] bytesOf(MemorySegment memory) {
        byte[] bytes = new byte[(int) memory.byteSize()];
        MemorySegment.ofArray(bytes).copyFrom(memory);
        return bytes;
    }

    /** The slots, once the planned steps are done; or null if some local rank has none. */
    @Nullable
    Slots slots(Engine engine, Members members) {
        return region == null ? null : new Slots(engine, members, hostMembers, RawMemory.of(region.memory()));
    }

    /** Calling this again does nothing. */
    void close() {
        if (region != null) {
            region.close();
            region = null;
            pool.giveBack();
        }
    }
}
