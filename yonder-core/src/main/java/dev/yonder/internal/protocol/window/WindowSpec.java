package dev.yonder.internal.protocol.window;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.memory.ShareableHeap;
import dev.yonder.internal.protocol.window.part.Attachments;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The arguments with which one rank creates a window.
 *
 * @param bytes the size to allocate
 * @param memory the memory to expose or adopt
 * @param adopts whether an allocated window has the members' own shareable memory as its parts
 * @param origin where that memory lies, or null if there is none
 */
public record WindowSpec(
        Kind kind,
        long bytes,
        MemorySegment memory,
        int alignment,
        boolean contiguous,
        boolean bulkAtomics,
        boolean adopts,
        ShareableHeap.@Nullable Origin origin) {
    public WindowSpec(
            Kind kind, long bytes, MemorySegment memory, int alignment, boolean contiguous, boolean bulkAtomics) {
        this(kind, bytes, memory, alignment, contiguous, bulkAtomics, false, null);
    }

    public static WindowSpec adopting(MemorySegment memory, ShareableHeap.@Nullable Origin origin) {
        return new WindowSpec(Kind.ALLOCATE, memory.byteSize(), memory, 1, false, false, true, origin);
    }
    /** Where a window's memory comes from. */
    public enum Kind {
        ALLOCATE,
        EXPOSE,
        DYNAMIC
    }

    /** This is more than any host has, yet small enough that the sum of a host's parts cannot overflow. */
    private static final long MOST_BYTES = 1L << 46;

    /** Stops adopted memory from being reused, because an evicted member still maps it. */
    void retireMemory() {
        if (origin != null) {
            origin.heap().retire(memory);
        }
    }

    void check() {
        if (kind == Kind.EXPOSE) {
            Attachments.checkExposable(memory);
        } else if (bytes < 0) {
            throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
        } else if (bytes > MOST_BYTES) {
            throw new LimitExceededException("cannot allocate " + bytes + " bytes: the most is " + MOST_BYTES);
        }
        if (contiguous && kind != Kind.ALLOCATE) {
            throw new IllegalArgumentException("only an allocated window can have contiguous parts");
        }
    }

    /** Encodes the arguments that must be equal on every member. */
    @SuppressWarnings("EnumOrdinal") // The frame version covers the order.
    long terms() {
        return (long) kind.ordinal() << 2 | (contiguous ? 2 : 0) | (bulkAtomics ? 1 : 0);
    }

    /** Describes the call that {@link #terms} encoded, for an error message. */
    static String describe(long terms) {
        return "Window." + Kind.values()[(int) terms >> 2].name().toLowerCase(Locale.ROOT)
                + ((terms & 2) != 0 ? " with contiguous parts" : "") + ((terms & 1) != 0 ? " with bulk atomics" : "");
    }
}
