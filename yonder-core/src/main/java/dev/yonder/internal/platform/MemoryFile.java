package dev.yonder.internal.platform;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An open memfd: memory with no name in any file system, which goes away with its last descriptor and mapping. */
public final class MemoryFile implements AutoCloseable {
    private static final long HUGE_PAGE_BYTES = 2L << 20;
    /** A signal makes the kernel undo the step in progress, so steps are short. */
    private static final long COMMIT_STEP_BYTES = 16L << 20;
    /** Above this, page tables for memory that a rank may never touch would cost more than the faults that they save. */
    private static final long PREFAULT_LIMIT_BYTES = 256L << 20;

    private static final int MFD_CLOEXEC = 1;
    private static final int AT_FDCWD = -100;
    private static final int O_RDWR_CLOEXEC = 0x80002;
    private static final int PROT_NONE = 0;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED_FIXED = 0x11;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_POPULATE_WRITE = 23;
    private static final int MADV_COLLAPSE = 25;

    private final MemoryFileHandle handle;
    private boolean open = true;

    private MemoryFile(MemoryFileHandle handle) {
        this.handle = handle;
    }

    /** Makes a file of zeros that takes no memory yet. The token tells it from every other file. */
    public static MemoryFile create(long token, long bytes) {
        long descriptor = newDescriptor(MemoryFileHandle.fileName(token));
        MemoryFile file = new MemoryFile(new MemoryFileHandle(Linux.processId(), descriptor, token, bytes));
        long result = SystemCall.FTRUNCATE.call(descriptor, file.mappedBytes());
        if (result < 0) {
            file.close();
            throw file.failure(SystemCall.FTRUNCATE, result);
        }
        return file;
    }

    /** Opens a file that a process of this host holds open, and throws if it no longer does. */
    public static MemoryFile open(MemoryFileHandle theirs) {
        // Looking first keeps us from opening a device or a pipe that has taken over the descriptor.
        requireHeld(theirs, theirs);
        long descriptor;
        try (Arena arena = Arena.ofConfined()) {
            long path = arena.allocateFrom(theirs.path().toString()).address();
            descriptor = SystemCall.OPENAT.require(AT_FDCWD, path, O_RDWR_CLOEXEC);
        }
        MemoryFile file =
                new MemoryFile(new MemoryFileHandle(Linux.processId(), descriptor, theirs.token(), theirs.bytes()));
        try {
            requireHeld(file.handle, theirs);
        } catch (YonderException e) {
            file.close();
            throw e;
        }
        return file;
    }

    static long newDescriptor(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return SystemCall.MEMFD_CREATE.require(arena.allocateFrom(name).address(), MFD_CLOEXEC);
        }
    }

    /** What other processes open this file by, until it is closed. */
    public MemoryFileHandle handle() {
        return handle;
    }

    /** Maps the whole file until the arena closes, at an address that allows huge pages. */
    @SuppressWarnings("restricted")
    public MemorySegment map(Arena arena) {
        long reserved = mappedBytes() + HUGE_PAGE_BYTES;
        long start = SystemCall.MMAP.call(0, reserved, PROT_NONE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        if (start < 0) {
            throw failure(SystemCall.MMAP, start);
        }
        long aligned = (start + HUGE_PAGE_BYTES - 1) & -HUGE_PAGE_BYTES;
        long address =
                SystemCall.MMAP.call(aligned, mappedBytes(), PROT_READ_WRITE, MAP_SHARED_FIXED, handle.descriptor(), 0);
        if (address < 0) {
            SystemCall.MUNMAP.require(start, reserved);
            throw failure(SystemCall.MMAP, address);
        }
        return MemorySegment.ofAddress(address)
                .reinterpret(handle.bytes(), arena, _ -> SystemCall.MUNMAP.require(start, reserved));
    }

    /** Backs the whole of a new file with memory, in huge pages where the kernel gives them. */
    public void commit(MemorySegment mapping) {
        long hugeBytes = handle.bytes() & -HUGE_PAGE_BYTES;
        if (hugeBytes > 0) {
            SystemCall.MADVISE.callUnchecked(mapping.address(), hugeBytes, MADV_HUGEPAGE, 0);
            // Collapsing works even where huge pages for shared memory are off, as they are by default. It skips a
            // range with no page in it and copies those that are there, so each range gets just one beforehand.
            for (long offset = 0; offset < hugeBytes; offset += HUGE_PAGE_BYTES) {
                allocate(offset, 1);
            }
            SystemCall.MADVISE.callUnchecked(mapping.address(), hugeBytes, MADV_COLLAPSE, 0);
        }
        for (long offset = 0; offset < handle.bytes(); offset += COMMIT_STEP_BYTES) {
            allocate(offset, Math.min(COMMIT_STEP_BYTES, handle.bytes() - offset));
        }
    }

    /** Fills the page tables of a mapping of committed memory, so that the first accesses do not fault. */
    public static void prefault(MemorySegment mapping) {
        if (mapping.byteSize() <= PREFAULT_LIMIT_BYTES) {
            SystemCall.MADVISE.callUnchecked(mapping.address(), mapping.byteSize(), MADV_POPULATE_WRITE, 0);
        }
    }

    /** Frees the descriptor, once. Mappings stay. */
    @Override
    public synchronized void close() {
        if (open) {
            open = false;
            SystemCall.CLOSE.callUnchecked(handle.descriptor(), 0, 0, 0);
        }
    }

    private static void requireHeld(MemoryFileHandle checked, MemoryFileHandle wanted) {
        if (!checked.isHeld()) {
            throw new YonderException(
                    "the shared memory at " + wanted.path() + " is gone, or its process does not let this one see it");
        }
    }

    private void allocate(long offset, long bytes) {
        long result;
        do {
            result = SystemCall.FALLOCATE.call(handle.descriptor(), 0, offset, bytes);
        } while (result == -Errno.INTERRUPTED);
        if (result < 0) {
            throw failure(SystemCall.FALLOCATE, result);
        }
    }

    /** Linux maps nothing of length 0. */
    private long mappedBytes() {
        return Math.max(1, handle.bytes());
    }

    private YonderException failure(SystemCall call, long result) {
        String message = "cannot have " + handle.bytes() + " bytes of shared memory: " + call.describeFailure(result);
        return result == -Errno.NO_MEMORY || result == -Errno.NO_SPACE
                ? new LimitExceededException(message)
                : new YonderException(message);
    }
}
