package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.Layout;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.atomic.Atomics;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** A rank's regions in a dynamic window, by address. Changed under the engine lock, and read with or without it. */
public final class Attachments implements WindowMemory {
    private final int owner;
    private final Atomics atomics;
    private final ConcurrentNavigableMap<Long, Part> regions = new ConcurrentSkipListMap<>();
    private volatile boolean revoked;
    /**
     * The last layout that spans several regions and was found to be fully attached. Its later fragments skip that
     * check.
     */
    private volatile @Nullable Place verified;

    public Attachments(int owner, Atomics atomics) {
        this.owner = owner;
        this.atomics = atomics;
    }

    /** Refuses memory that the threads which serve peers could not use. */
    public static void checkExposable(MemorySegment memory) {
        if (!memory.isNative()) {
            throw new IllegalArgumentException("a window needs off-heap memory, not a heap segment");
        }
        if (Loan.isConfined(memory)) {
            throw new IllegalArgumentException("a window's memory is used by other threads, so it must be of a shared,"
                    + " automatic or global arena, not of a confined one");
        }
        Loan.checkReadable(memory);
    }

    public long attach(MemorySegment memory) {
        checkExposable(memory);
        long address = memory.address();
        Map.Entry<Long, Part> below = regions.floorEntry(address + Math.max(0, memory.byteSize() - 1));
        if (below != null && (below.getKey() >= address || below.getValue().covers(address, 1))) {
            throw new IllegalArgumentException("the " + memory.byteSize() + " bytes at address " + address
                    + " overlap the " + below.getValue().memory().byteSize() + " bytes attached at " + below.getKey());
        }
        regions.put(address, new Part(owner, memory, address, atomics));
        return address;
    }

    public void detach(long address) {
        Part region = regions.remove(address);
        if (region == null) {
            throw new IllegalArgumentException("no region is attached at address " + address);
        }
        verified = null;
        region.revoke();
    }

    @Override
    public Part find(long offset, long bytes) {
        Map.Entry<Long, Part> below = regions.floorEntry(offset);
        if (below != null && below.getValue().covers(offset, bytes)) {
            return below.getValue().find(offset, bytes);
        }
        if (revoked) {
            throw new IllegalStateException("rank " + owner + " has revoked its memory in the window");
        }
        throw new IndexOutOfBoundsException(bytes + " bytes at address " + offset
                + " are not within a region that rank " + owner + " has attached");
    }

    @Override
    public Elements find(Place place) {
        Layout layout = place.layout();
        Map.Entry<Long, Part> below = regions.floorEntry(place.start());
        if (layout == null || below == null || below.getValue().covers(place.start(), place.span())) {
            return find(place.start(), place.span());
        }
        if (!place.equals(verified)) {
            // Every run is checked first, so that a transfer is applied completely or not at all.
            layout.forEachRun(0, place.bytes(), (offset, _, bytes) -> find(place.offset() + offset, bytes));
            verified = place;
        }
        return new ScatteredElements(this, layout);
    }

    @Override
    public void revoke() {
        revoked = true;
        regions.values().forEach(Part::revoke);
        regions.clear();
    }
}
