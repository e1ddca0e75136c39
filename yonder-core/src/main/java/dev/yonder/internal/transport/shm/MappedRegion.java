package dev.yonder.internal.transport.shm;

import dev.yonder.internal.platform.MemoryFile;
import dev.yonder.internal.platform.MemoryFileHandle;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** One rank's mapping of a memory file. The kernel counts the mappings, and frees the memory after the last. */
final class MappedRegion implements SharedMemory.Region {
    private final MemoryFile file;
    private final String handle;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory;

    private MappedRegion(MemoryFile file, MemoryFileHandle handle) {
        this.file = file;
        this.handle = handle.text();
        memory = file.map(arena);
    }

    static MappedRegion create(long token, long bytes) {
        MemoryFile file = MemoryFile.create(token, bytes);
        try {
            return new MappedRegion(file, file.handle());
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    static MappedRegion map(MemoryFileHandle handle) {
        try (MemoryFile file = MemoryFile.open(handle)) {
            return new MappedRegion(file, handle);
        }
    }

    /** Backs a new region with memory, or closes it and throws. */
    MappedRegion commit() {
        try {
            file.commit(memory);
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    MappedRegion prefault() {
        MemoryFile.prefault(memory);
        return this;
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public String handle() {
        return handle;
    }

    @Override
    public void seal() {
        file.close();
    }

    @Override
    public synchronized void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
        file.close();
    }
}
