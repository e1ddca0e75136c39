package dev.yonder.internal.memory;

import java.lang.foreign.MemorySegment;

/**
 * Native memory of the library's own, such as a ring or a pooled buffer, with accessors that are cheap in a cold JVM.
 * A segment's accessors are deep chains of method handles, which are slow to interpret and slow to compile.
 *
 * <p>Offsets into this memory may go unchecked: the caller checks a message's bounds once, and makes sure that the
 * memory is not freed during a call. Tests check both with assertions. The other side of a copy is always checked,
 * since it is a user's. Ordered and atomic accesses must be aligned; plain ones need not be.
 */
public abstract sealed class RawMemory permits CheckedMemory, UnsafeMemory {
    /** The launcher exports the package to its ranks. A JVM loads only one subclass, so calls bind statically. */
    static final boolean UNSAFE_IS_EXPORTED =
            Object.class.getModule().isExported("jdk.internal.misc", RawMemory.class.getModule());

    /** Stands in for memory that is not there yet. */
    @SuppressWarnings("ClassInitializationDeadlock") // Only this class starts the initialization of its subclasses.
    public static final RawMemory NONE = of(MemorySegment.NULL);

    final MemorySegment segment;

    RawMemory(MemorySegment segment) {
        this.segment = segment;
    }

    /** Wraps native or mapped memory. */
    public static RawMemory of(MemorySegment segment) {
        if (!segment.isNative() || segment.isReadOnly()) {
            throw new IllegalArgumentException("raw memory must be native and writable");
        }
        return UNSAFE_IS_EXPORTED ? UnsafeMemory.wrap(segment) : CheckedMemory.wrap(segment);
    }

    /** The same memory, with the JDK's checks. */
    public final MemorySegment segment() {
        return segment;
    }

    public abstract int getInt(long offset);

    public abstract int getIntAcquire(long offset);

    public abstract void putInt(long offset, int value);

    public abstract void putIntRelease(long offset, int value);

    public abstract boolean compareAndSetInt(long offset, int expected, int value);

    public abstract int getAndSetInt(long offset, int value);

    public abstract long getLong(long offset);

    public abstract long getLongAcquire(long offset);

    public abstract void putLong(long offset, long value);

    public abstract void putLongRelease(long offset, long value);

    public abstract boolean compareAndSetLong(long offset, long expected, long value);

    /** Copies from a segment of any kind that lies elsewhere, and throws what {@link MemorySegment#copy} would. */
    public abstract void copyFrom(long offset, MemorySegment source, long sourceOffset, long bytes);

    /** Copies to a segment of any kind that lies elsewhere, and throws what {@link MemorySegment#copy} would. */
    public abstract void copyTo(long offset, MemorySegment destination, long destinationOffset, long bytes);

    /** Copies from the start of a {@linkplain Spans span}, which has at least so many bytes. */
    public abstract void copyFromSpan(long offset, Object base, long address, long bytes);

    /** Copies from an offset in a segment, or in the array of a span. */
    public final void copyFromEither(long offset, Object source, long sourceOffset, long bytes) {
        if (source instanceof MemorySegment given) {
            copyFrom(offset, given, sourceOffset, bytes);
        } else {
            copyFromSpan(offset, source, sourceOffset, bytes);
        }
    }

    /** Copies to the start of a {@linkplain Spans span}, which has at least so many bytes. */
    public abstract void copyToSpan(long offset, Object base, long address, long bytes);

    /** Copies from raw memory, which may overlap with the destination. */
    public abstract void copyFrom(long offset, RawMemory source, long sourceOffset, long bytes);

    final void copyCheckedFrom(long offset, MemorySegment source, long sourceOffset, long bytes) {
        if (bytes == Long.BYTES) {
            Segments.copyWordIn(source, sourceOffset, segment, offset);
        } else {
            Segments.copyDisjoint(source, sourceOffset, segment, offset, bytes);
        }
    }

    final void copyCheckedTo(long offset, MemorySegment destination, long destinationOffset, long bytes) {
        if (bytes == Long.BYTES) {
            Segments.copyWordOut(segment, offset, destination, destinationOffset);
        } else {
            Segments.copyDisjoint(segment, offset, destination, destinationOffset, bytes);
        }
    }
}
