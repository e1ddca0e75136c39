package dev.yonder.internal.memory;

import java.util.Map;
import java.util.TreeMap;

/** The free ranges of one piece of memory. Takes the first that fits, and joins neighbours. Thread-safe. */
public final class FreeRanges {
    /** What {@link #take} gives if no range is large enough. */
    public static final long NONE = -1;

    private final TreeMap<Long, Long> bytesByOffset = new TreeMap<>();

    public FreeRanges(long bytes) {
        bytesByOffset.put(0L, bytes);
    }

    /** Gives the offset of a range of this size, which must be positive. */
    public synchronized long take(long bytes) {
        long offset = firstFit(bytes);
        Long free = bytesByOffset.remove(offset);
        if (free != null && free > bytes) {
            bytesByOffset.put(offset + bytes, free - bytes);
        }
        return offset;
    }

    private long firstFit(long bytes) {
        for (Map.Entry<Long, Long> range : bytesByOffset.entrySet()) {
            if (range.getValue() >= bytes) {
                return range.getKey();
            }
        }
        return NONE;
    }

    public synchronized long freeBytes() {
        return bytesByOffset.values().stream().mapToLong(Long::longValue).sum();
    }

    public synchronized void giveBack(long offset, long bytes) {
        Long after = bytesByOffset.remove(offset + bytes);
        long end = offset + bytes + (after == null ? 0 : after);
        Map.Entry<Long, Long> before = bytesByOffset.lowerEntry(offset);
        long start = before != null && before.getKey() + before.getValue() == offset ? before.getKey() : offset;
        bytesByOffset.put(start, end - start);
    }
}
