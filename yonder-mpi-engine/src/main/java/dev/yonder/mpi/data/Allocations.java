package dev.yonder.mpi.data;

import dev.yonder.ShareableMemory;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Knows the direct buffers that slices are cut from, since a datatype with a negative stride reaches before the start of its
 * slice. It keeps no buffer from the collector.
 */
public final class Allocations {
    private static final ConcurrentNavigableMap<Long, Known> BY_ADDRESS = new ConcurrentSkipListMap<>();
    private static final ReferenceQueue<Buffer> COLLECTED = new ReferenceQueue<>();

    /** Windows of buffers from here are mapped by the other ranks of the host. */
    public static final ShareableMemory SHAREABLE = new ShareableMemory();

    /** The last two that were found, since programs cut slices from a pair of buffers in turn. Threads may race for them. */
    private static final @Nullable Known[] RECENT = new Known[2];

    private static final class Known extends WeakReference<Buffer> {
        final long start;
        final long end;

        /** The first buffer that was found to lie within this one, such as its view as doubles. Threads may race for it. */
        @Nullable
        WeakReference<Buffer> view;

        Known(Buffer buffer, MemorySegment memory) {
            super(buffer, COLLECTED);
            start = memory.address();
            end = start + memory.byteSize();
        }

        boolean isKnownAs(Buffer buffer) {
            WeakReference<Buffer> alias = view;
            return refersTo(buffer) || (alias != null && alias.refersTo(buffer) && !refersTo(null));
        }

        boolean holds(MemorySegment memory) {
            return start <= memory.address() && memory.address() + memory.byteSize() <= end && !refersTo(null);
        }
    }

    private Allocations() {}

    /** Makes a zeroed direct buffer in the machine's byte order. */
    public static ByteBuffer allocate(int bytes) {
        return noted(SHAREABLE.allocate(bytes).asByteBuffer().order(ByteOrder.nativeOrder()));
    }

    /** Remembers a buffer, unless it is part of one that is known. */
    public static <B extends Buffer> B noted(B buffer) {
        if (buffer.isDirect() && !isRecent(buffer) && buffer.capacity() > 0) {
            note(buffer);
        }
        return buffer;
    }

    /** Every slice comes this way, and a test of identity spares it the making of a segment. */
    private static boolean isRecent(Buffer buffer) {
        for (Known recent : RECENT) {
            if (recent != null && recent.isKnownAs(buffer)) {
                return true;
            }
        }
        return false;
    }

    private static void note(Buffer buffer) {
        MemorySegment memory = Buffers.memoryOf(buffer);
        Known around = find(memory);
        if (around != null) {
            WeakReference<Buffer> view = around.view;
            if (view == null || view.refersTo(null)) {
                around.view = new WeakReference<>(buffer);
            }
            return;
        }
        for (Reference<?> gone = COLLECTED.poll(); gone instanceof Known known; gone = COLLECTED.poll()) {
            BY_ADDRESS.remove(known.start, known);
        }
        Known known = new Known(buffer, memory);
        // What was known within these addresses is a part of this buffer, or is gone.
        BY_ADDRESS.subMap(known.start, known.end).clear();
        BY_ADDRESS.put(known.start, known);
        Arrays.fill(RECENT, null);
    }

    private static @Nullable Known find(MemorySegment memory) {
        for (Known recent : RECENT) {
            if (recent != null && recent.holds(memory)) {
                return recent;
            }
        }
        Map.Entry<Long, Known> before = BY_ADDRESS.floorEntry(memory.address());
        if (before == null || !before.getValue().holds(memory)) {
            return null;
        }
        RECENT[1] = RECENT[0];
        RECENT[0] = before.getValue();
        return before.getValue();
    }

    /** Gives all of the array or known buffer that some memory is a part of, or else that memory. */
    static MemorySegment around(MemorySegment memory) {
        Known known = memory.isNative() ? find(memory) : null;
        Object whole = known != null ? known.get() : memory.heapBase().orElse(null);
        return whole == null ? memory : Buffers.memoryOf(whole);
    }
}
