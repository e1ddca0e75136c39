package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.internal.platform.Cores;
import dev.yonder.internal.platform.FreeMemory;
import dev.yonder.internal.platform.Futex;
import dev.yonder.internal.platform.Linux;
import dev.yonder.internal.platform.MemoryFile;
import dev.yonder.internal.platform.MemoryFileHandle;
import dev.yonder.internal.platform.ProcessMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Shares memory between processes, as memory files that peers open through /proc, and sleeps in a futex. */
final class LinuxHost implements Host {
    /** The inbox's token, which marks the owner's process to a reader of its memory. */
    private static final long MARK = Inbox.HOST_FIELDS;
    /** The address of that mark in the owner's process, or 0 if the owner is not to be read. */
    private static final long MARK_ADDRESS = Inbox.HOST_FIELDS + 8;

    private final String name;
    private final boolean crossMemory;
    private final SplittableRandom tokens;
    private final FreeMemory freeMemory = new FreeMemory();
    private final Arena inboxes = Arena.ofShared();
    private final Futex futex = new Futex(inboxes);
    private @Nullable MemoryFile ownInbox;

    LinuxHost(int part, boolean crossMemory, long seed) {
        name = Linux.sharingDomain() + "/" + part;
        this.crossMemory = crossMemory;
        tokens = new SplittableRandom(seed ^ System.nanoTime());
        if (crossMemory) {
            ProcessMemory.admitOtherRanks();
        }
    }

    @Override
    public String host() {
        return name;
    }

    @Override
    public Region create(long bytes) {
        return createLazily(bytes).commit().prefault();
    }

    @Override
    public MappedRegion createLazily(long bytes) {
        freeMemory.require(bytes);
        return MappedRegion.create(nextToken(), bytes);
    }

    @Override
    public Region map(String handle) {
        return mapLazily(handle).prefault();
    }

    @Override
    public MappedRegion mapLazily(String handle) {
        return MappedRegion.map(MemoryFileHandle.parse(handle));
    }

    @Override
    public void storeCore(long address) {
        Cores.storeCurrent(address);
    }

    @Override
    public InboxMemory createInbox(long headerBytes, long poolBytes) {
        // The descriptor stays open: peers open the inbox on first use, and take its closing as our end.
        MemoryFile file = MemoryFile.create(nextToken(), headerBytes + poolBytes);
        ownInbox = file;
        MemorySegment memory = file.map(inboxes);
        memory.set(JAVA_LONG, MARK, file.handle().token());
        memory.set(JAVA_LONG, MARK_ADDRESS, crossMemory ? memory.address() + MARK : 0);
        return new MappedInbox(file.handle(), memory);
    }

    @Override
    public InboxMemory openInbox(String handle) {
        MemoryFileHandle theirs = MemoryFileHandle.parse(handle);
        try (MemoryFile file = MemoryFile.open(theirs)) {
            return new MappedInbox(theirs, file.map(inboxes));
        }
    }

    @Override
    public void close() {
        if (ownInbox != null) {
            ownInbox.close();
        }
        inboxes.close();
    }

    private synchronized long nextToken() {
        return tokens.nextLong();
    }

    private final class MappedInbox implements InboxMemory {
        private final MemoryFileHandle file;
        private final MemorySegment memory;
        private final ProcessMemory owner;

        MappedInbox(MemoryFileHandle file, MemorySegment memory) {
            this.file = file;
            this.memory = memory;
            owner = new ProcessMemory(file.process(), memory.get(JAVA_LONG, MARK_ADDRESS), file.token());
        }

        @Override
        public String handle() {
            return file.text();
        }

        @Override
        public MemorySegment header() {
            return memory;
        }

        @Override
        public MemorySegment ring(long offset, long bytes) {
            return memory.asSlice(offset, bytes);
        }

        @Override
        public boolean isOwnerPresent() {
            return file.isHeld();
        }

        @Override
        public boolean canReadOwner() {
            return crossMemory && owner.markAddress() != 0 && owner.isReadable();
        }

        @Override
        public boolean readOwner(long address, MemorySegment into) {
            return owner.read(address, into);
        }

        @Override
        public void park(long address, int expected, long timeoutNanos) {
            futex.await(address, expected, timeoutNanos);
        }

        @Override
        public void unpark(long address) {
            Futex.wake(address);
        }
    }
}
