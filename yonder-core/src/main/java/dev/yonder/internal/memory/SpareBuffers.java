package dev.yonder.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Large temporary buffers that are kept from one call to the next. Fresh pages, and the closing of a shared arena, cost more than
 * the transfer that a buffer serves. One that has lain unused for a second is freed. Thread-safe.
 */
public final class SpareBuffers {
    /** Enough for the faces, edges and corners of a halo in three dimensions, both ways. */
    private static final int MOST_SPARES = 64;

    private static final int IDLE_INSPECTIONS = 10;

    /** Sizes are rounded up to one of so many steps between two powers of two, so that growing ones seldom allocate. */
    private static final int STEPS = 8;

    /** A buffer serves sizes down to this part of its own. Smaller calls must not keep it from being freed. */
    private static final int MOST_EXCESS = 4;

    private final LongFunction<Loan> allocator;

    /** The oldest comes first. */
    private final List<Loan> spares = new ArrayList<>(MOST_SPARES);

    /** For each spare, the inspections that it has lain through. */
    private final int[] ages = new int[MOST_SPARES];

    private boolean closed;

    public SpareBuffers(LongFunction<Loan> allocator) {
        this.allocator = allocator;
    }

    /** Lends exactly so many bytes, with whatever they held before. The loan's recall gives them back. */
    public Loan lend(long bytes) {
        Loan buffer = take(bytes);
        return buffer.slice(0, bytes).freedBy(() -> giveBack(buffer));
    }

    /** Gives a buffer of at least this size, which the caller {@linkplain #giveBack gives back} or recalls. */
    public Loan take(long bytes) {
        Loan spare = takeSpare(bytes);
        if (spare != null) {
            return spare;
        }
        long step = Math.max(1, Long.highestOneBit(bytes) / STEPS);
        return allocator.apply(Math.ceilDiv(bytes, step) * step);
    }

    /** If none fits, a smaller one makes way for the buffer that the caller allocates. */
    private synchronized @Nullable Loan takeSpare(long bytes) {
        int smaller = -1;
        for (int i = spares.size() - 1; i >= 0; i--) {
            long size = spares.get(i).bytes();
            if (size < bytes) {
                smaller = i;
            } else if (size / MOST_EXCESS <= bytes) {
                return remove(i);
            }
        }
        if (smaller >= 0) {
            remove(smaller).recall();
        }
        return null;
    }

    private Loan remove(int index) {
        System.arraycopy(ages, index + 1, ages, index, spares.size() - index - 1);
        return spares.remove(index);
    }

    public synchronized void giveBack(Loan buffer) {
        if (closed || spares.size() == MOST_SPARES) {
            buffer.recall();
        } else {
            ages[spares.size()] = 0;
            spares.add(buffer);
        }
    }

    /** Runs about ten times a second. */
    public synchronized void inspect() {
        for (int i = spares.size() - 1; i >= 0; i--) {
            if (++ages[i] > IDLE_INSPECTIONS) {
                remove(i).recall();
            }
        }
    }

    /** Frees the spares, and each buffer that comes back later. */
    public synchronized void close() {
        closed = true;
        while (!spares.isEmpty()) {
            spares.removeLast().recall();
        }
    }
}
