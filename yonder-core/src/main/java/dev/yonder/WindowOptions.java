package dev.yonder;

import dev.yonder.internal.protocol.window.WindowSpec;
import java.lang.foreign.MemorySegment;

/** The choices that a window is made with. Immutable; every method is local and does not wait. */
public final class WindowOptions {
    private static final int MOST_ALIGNMENT = 4096;
    private static final WindowOptions DEFAULTS = new WindowOptions(1, false, false);

    private final int alignment;
    private final boolean contiguous;
    private final boolean bulkAtomics;

    private WindowOptions(int alignment, boolean contiguous, boolean bulkAtomics) {
        this.alignment = alignment;
        this.contiguous = contiguous;
        this.bulkAtomics = bulkAtomics;
    }

    /**
     * {@return the default options} Atomics on single integers are lock-free. Allocated parts need not be adjacent, and
     * each is aligned to at least 128 bytes.
     */
    public static WindowOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return these options with this rank's allocated part at an address that is a multiple of a number} Of contiguous
     * parts, only the first on each host is aligned.
     *
     * @param bytes a power of two, at most 4096
     */
    public WindowOptions withAlignment(int bytes) {
        if (bytes < 1 || bytes > MOST_ALIGNMENT || Integer.bitCount(bytes) != 1) {
            throw new IllegalArgumentException(
                    "an alignment must be a power of two up to " + MOST_ALIGNMENT + ", not " + bytes);
        }
        return new WindowOptions(bytes, contiguous, bulkAtomics);
    }

    /**
     * {@return these options with no gap between the allocated parts of one host} See {@link Window#contiguous}. All
     * members must choose alike.
     */
    public WindowOptions withContiguousParts() {
        return new WindowOptions(alignment, true, bulkAtomics);
    }

    /**
     * {@return these options with atomics that take striped locks} Single atomics on integers become slower. In return,
     * large accumulates of integers remain vectorised even on memory that single atomics have used before. The results
     * are the same. All members must choose alike.
     */
    public WindowOptions withBulkAtomics() {
        return new WindowOptions(alignment, contiguous, true);
    }

    WindowSpec spec(WindowSpec.Kind kind, long bytes, MemorySegment memory) {
        return new WindowSpec(kind, bytes, memory, alignment, contiguous, bulkAtomics);
    }
}
