package dev.yonder.internal.transport.shm;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.FreeMemory;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What the ranks of a job share when they are threads of one JVM. It makes no downcall, and so works on any system. */
public final class InProcessHost {
    private static final long MOST_LAZY_BYTES = 256L << 20;

    private final String name = "jvm-" + System.identityHashCode(this) + "-" + System.nanoTime();
    private final FreeMemory freeMemory = new FreeMemory();
    private final AtomicLong handles = new AtomicLong();
    private final Map<String, ThreadInbox> inboxes = new ConcurrentHashMap<>();
    private final Map<String, CountedArena> unsealed = new ConcurrentHashMap<>();
    /** One arena for all inboxes, since closing a shared arena stops every thread. */
    private @Nullable CountedArena inboxArena;

    public String name() {
        return name;
    }

    synchronized Host join(int part) {
        if (inboxArena == null || !inboxArena.retain()) {
            inboxArena = new CountedArena(0);
        }
        return new Member(name + "/" + part, inboxArena);
    }

    private String nextHandle() {
        return Long.toString(handles.incrementAndGet());
    }

    /** A shared arena, with a first allocation, that is closed by the last of its users. */
    private static final class CountedArena {
        private final Arena arena = Arena.ofShared();
        private final MemorySegment memory;
        private int users = 1;

        CountedArena(long bytes) {
            try {
                memory = arena.allocate(bytes, Host.PAGE_BYTES);
            } catch (OutOfMemoryError e) {
                throw new LimitExceededException("cannot allocate " + bytes + " bytes: " + e.getMessage());
            }
        }

        synchronized boolean retain() {
            if (users == 0) {
                return false;
            }
            users++;
            return true;
        }

        synchronized void release() {
            if (users == 1) {
                arena.close();
            }
            users--;
        }
    }

    private final class Member implements Host {
        private final String host;
        private final CountedArena shared;
        private @Nullable ThreadInbox own;

        Member(String host, CountedArena shared) {
            this.host = host;
            this.shared = shared;
        }

        @Override
        public String host() {
            return host;
        }

        @Override
        public Region create(long bytes) {
            freeMemory.require(bytes);
            CountedArena counted = new CountedArena(bytes);
            String handle = nextHandle();
            unsealed.put(handle, counted);
            return new CountedRegion(handle, counted, true);
        }

        /** An arena's memory is written to as it is allocated, so a large region would cost too much for the little that is used. */
        @Override
        public Region createLazily(long bytes) {
            if (bytes > MOST_LAZY_BYTES) {
                throw new LimitExceededException("threads cannot share " + bytes + " bytes without taking all of them");
            }
            return create(bytes);
        }

        @Override
        public Region map(String handle) {
            CountedArena counted = unsealed.get(handle);
            if (counted == null || !counted.retain()) {
                throw new YonderException("the shared memory with handle " + handle + " is gone");
            }
            return new CountedRegion(handle, counted, false);
        }

        @Override
        public InboxMemory createInbox(long headerBytes, long poolBytes) {
            ThreadInbox inbox = new ThreadInbox(nextHandle(), shared.arena, headerBytes);
            inboxes.put(inbox.handle(), inbox);
            own = inbox;
            return inbox;
        }

        @Override
        public InboxMemory openInbox(String handle) {
            ThreadInbox inbox = inboxes.get(handle);
            if (inbox == null) {
                throw new YonderException("it has closed its transport");
            }
            return inbox;
        }

        @Override
        public void close() {
            if (own != null) {
                inboxes.remove(own.handle());
                own.leave();
            }
            shared.release();
        }
    }

    private final class CountedRegion implements SharedMemory.Region {
        private final String handle;
        private final CountedArena counted;
        private final boolean creator;
        private boolean closed;

        CountedRegion(String handle, CountedArena counted, boolean creator) {
            this.handle = handle;
            this.counted = counted;
            this.creator = creator;
        }

        @Override
        public MemorySegment memory() {
            return counted.memory;
        }

        @Override
        public String handle() {
            return handle;
        }

        @Override
        public void seal() {
            if (creator) {
                unsealed.remove(handle);
            }
        }

        @Override
        public synchronized void close() {
            if (!closed) {
                counted.release();
                closed = true;
                seal();
            }
        }
    }
}
