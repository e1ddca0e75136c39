package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** Raw memory on the JDK's public API, for a JVM that was started without the launcher's flags. */
final class CheckedMemory extends RawMemory {
    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final VarHandle LONG = JAVA_LONG.varHandle().withInvokeExactBehavior();

    private CheckedMemory(MemorySegment segment) {
        super(segment);
    }

    /** The declared type keeps the verifier from loading this class where the other one is used. */
    static RawMemory wrap(MemorySegment segment) {
        return new CheckedMemory(segment);
    }

    @Override
    public int getInt(long offset) {
        return Segments.known(segment).get(JAVA_INT_UNALIGNED, offset);
    }

    @Override
    public int getIntAcquire(long offset) {
        return (int) INT.getAcquire(Segments.known(segment), offset);
    }

    @Override
    public void putInt(long offset, int value) {
        Segments.known(segment).set(JAVA_INT_UNALIGNED, offset, value);
    }

    @Override
    public void putIntRelease(long offset, int value) {
        INT.setRelease(Segments.known(segment), offset, value);
    }

    @Override
    public boolean compareAndSetInt(long offset, int expected, int value) {
        return (boolean) INT.compareAndSet(Segments.known(segment), offset, expected, value);
    }

    @Override
    public int getAndSetInt(long offset, int value) {
        return (int) INT.getAndSet(Segments.known(segment), offset, value);
    }

    @Override
    public long getLong(long offset) {
        return Segments.known(segment).get(JAVA_LONG_UNALIGNED, offset);
    }

    @Override
    public long getLongAcquire(long offset) {
        return (long) LONG.getAcquire(Segments.known(segment), offset);
    }

    @Override
    public void putLong(long offset, long value) {
        Segments.known(segment).set(JAVA_LONG_UNALIGNED, offset, value);
    }

    @Override
    public void putLongRelease(long offset, long value) {
        LONG.setRelease(Segments.known(segment), offset, value);
    }

    @Override
    public boolean compareAndSetLong(long offset, long expected, long value) {
        return (boolean) LONG.compareAndSet(Segments.known(segment), offset, expected, value);
    }

    @Override
    public void copyFrom(long offset, MemorySegment source, long sourceOffset, long bytes) {
        copyCheckedFrom(offset, source, sourceOffset, bytes);
    }

    @Override
    public void copyTo(long offset, MemorySegment destination, long destinationOffset, long bytes) {
        copyCheckedTo(offset, destination, destinationOffset, bytes);
    }

    @Override
    public void copyFromSpan(long offset, Object base, long address, long bytes) {
        copyCheckedFrom(offset, Spans.segment(base, address, bytes), 0, bytes);
    }

    @Override
    public void copyToSpan(long offset, Object base, long address, long bytes) {
        copyCheckedTo(offset, Spans.segment(base, address, bytes), 0, bytes);
    }

    @Override
    public void copyFrom(long offset, RawMemory source, long sourceOffset, long bytes) {
        copyFrom(offset, source.segment, sourceOffset, bytes);
    }
}
