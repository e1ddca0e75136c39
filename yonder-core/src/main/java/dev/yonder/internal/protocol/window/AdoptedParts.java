package dev.yonder.internal.protocol.window;

import dev.yonder.internal.memory.ShareableHeap;
import dev.yonder.internal.platform.MemoryFile;
import dev.yonder.internal.platform.MemoryFileHandle;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * The region of a window whose members supply their own shareable memory as parts. Where the region would hold a part,
 * it holds a note of six longs that locates it: the process, descriptor, token and size of a memory file, and the
 * part's offset and size in that file.
 */
final class AdoptedParts implements SharedMemory.Region {
    static final long NOTE_BYTES = 6 * Long.BYTES;

    private final SharedMemory.Region region;
    private final RegionLayout layout;
    private final int own;
    private final MemorySegment[] parts;
    private final Arena mappings = Arena.ofShared();

    /** Writes this rank's note, which the others read after a barrier. */
    AdoptedParts(SharedMemory.Region region, RegionLayout layout, WindowSpec spec, int self) {
        this.region = region;
        this.layout = layout;
        own = Arrays.binarySearch(layout.hostMembers(), self);
        parts = new MemorySegment[layout.hostMembers().length];
        Arrays.fill(parts, MemorySegment.NULL);
        parts[own] = spec.memory();
        ShareableHeap.Origin origin = spec.origin();
        if (origin != null) {
            MemoryFileHandle file = origin.file();
            long[] note = {file.process(), file.descriptor(), file.token(), file.bytes(), origin.offset(), spec.bytes()
            };
            layout.part(memory(), own).copyFrom(MemorySegment.ofArray(note));
        }
    }

    void mapOthers() {
        for (int localRank = 0; localRank < parts.length; localRank++) {
            long[] note = layout.part(memory(), localRank).toArray(ValueLayout.JAVA_LONG);
            long offset = note[4];
            long bytes = note[5];
            if (localRank != own && bytes > 0) {
                try (MemoryFile file = MemoryFile.open(new MemoryFileHandle(note[0], note[1], note[2], note[3]))) {
                    MemorySegment whole = file.map(mappings);
                    MemoryFile.prefault(
                            whole.asSlice(offset & -RegionLayout.PAGE_BYTES, offset % RegionLayout.PAGE_BYTES + bytes));
                    parts[localRank] = whole.asSlice(offset, bytes);
                }
            }
        }
    }

    MemorySegment part(int localRank) {
        return parts[localRank];
    }

    @Override
    public MemorySegment memory() {
        return region.memory();
    }

    @Override
    public String handle() {
        return region.handle();
    }

    @Override
    public void seal() {
        region.seal();
    }

    @Override
    public void close() {
        if (mappings.scope().isAlive()) {
            mappings.close();
        }
        region.close();
    }
}
