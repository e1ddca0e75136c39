package dev.yonder.data;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.data.Shape.Parts;
import java.lang.constant.ConstantDescs;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** Runs only as the copies that {@link StridedCopy} makes. The casts tell the compiler each segment's class. */
final class StridedCopyTemplate extends StridedCopy {
    private static final Class<? extends MemorySegment> READ = segmentClass(0);
    private static final Class<? extends MemorySegment> WRITTEN = segmentClass(1);

    /** The step of red-black orders and of the halves of complex numbers, where the checks cost most. */
    private static final long EVERY_OTHER = 2 * Long.BYTES;

    /** A longer run is worth the set-up of the JDK's copy. */
    private static final long LONGEST_SHORT_RUN = 4 * Long.BYTES;

    private static Class<? extends MemorySegment> segmentClass(int index) {
        try {
            Class<?> found =
                    MethodHandles.classDataAt(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, Class.class, index);
            return found.asSubclass(MemorySegment.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("a copy loop cannot read its own constants", e);
        }
    }

    @Override
    void copy(
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment into,
            long to,
            long toStep,
            long block,
            long blocks) {
        if (block == Long.BYTES && fromStep == Long.BYTES) {
            scatterLongs(source, from, into, to, toStep, blocks);
        } else if (block == Long.BYTES && toStep == Long.BYTES) {
            gatherLongs(source, from, fromStep, into, to, blocks);
        } else if (block == Long.BYTES) {
            longs(source, from, fromStep, into, to, toStep, blocks);
        } else if (block == Integer.BYTES) {
            ints(source, from, fromStep, into, to, toStep, blocks);
        } else {
            for (long i = 0; i < blocks; i++) {
                run(source, from + i * fromStep, into, to + i * toStep, block);
            }
        }
    }

    @Override
    void copyFromRuns(MemorySegment source, long from, Parts runs, int first, int end, MemorySegment into, long to) {
        long[] offsets = runs.offsets;
        long[] positions = runs.positions;
        for (int i = first; i < end; i++) {
            run(source, from + offsets[i], into, to + positions[i], positions[i + 1] - positions[i]);
        }
    }

    @Override
    void copyToRuns(MemorySegment source, long from, Parts runs, int first, int end, MemorySegment into, long to) {
        long[] offsets = runs.offsets;
        long[] positions = runs.positions;
        for (int i = first; i < end; i++) {
            run(source, from + positions[i], into, to + offsets[i], positions[i + 1] - positions[i]);
        }
    }

    /** A short run goes in words from both of its ends, which may cover some bytes twice. That needs no loop. */
    private static void run(MemorySegment source, long from, MemorySegment into, long to, long bytes) {
        if (bytes > LONGEST_SHORT_RUN || bytes < Long.BYTES) {
            copyOtherRun(source, from, into, to, bytes);
            return;
        }
        word(source, from, into, to, 0);
        if (bytes > Long.BYTES) {
            word(source, from, into, to, bytes - Long.BYTES);
        }
        if (bytes > 2 * Long.BYTES) {
            word(source, from, into, to, Long.BYTES);
            word(source, from, into, to, bytes - 2 * Long.BYTES);
        }
    }

    private static void word(MemorySegment source, long from, MemorySegment into, long to, long at) {
        WRITTEN.cast(into).set(JAVA_LONG_UNALIGNED, to + at, READ.cast(source).get(JAVA_LONG_UNALIGNED, from + at));
    }

    private static void copyOtherRun(MemorySegment source, long from, MemorySegment into, long to, long bytes) {
        if (bytes == Integer.BYTES) {
            WRITTEN.cast(into).set(JAVA_INT_UNALIGNED, to, READ.cast(source).get(JAVA_INT_UNALIGNED, from));
        } else {
            MemorySegment.copy(READ.cast(source), from, WRITTEN.cast(into), to, bytes);
        }
    }

    /** With a constant step, the compiler checks the bounds of the packed side once for the whole loop. */
    private static void scatterLongs(
            MemorySegment source, long from, MemorySegment into, long to, long toStep, long blocks) {
        MemorySegment read = READ.cast(source);
        MemorySegment written = WRITTEN.cast(into);
        if (toStep == EVERY_OTHER) {
            for (long i = 0; i < blocks; i++) {
                written.set(
                        JAVA_LONG_UNALIGNED,
                        to + i * EVERY_OTHER,
                        read.get(JAVA_LONG_UNALIGNED, from + i * Long.BYTES));
            }
            return;
        }
        for (long i = 0; i < blocks; i++, to += toStep) {
            written.set(JAVA_LONG_UNALIGNED, to, read.get(JAVA_LONG_UNALIGNED, from + i * Long.BYTES));
        }
    }

    private static void gatherLongs(
            MemorySegment source, long from, long fromStep, MemorySegment into, long to, long blocks) {
        MemorySegment read = READ.cast(source);
        MemorySegment written = WRITTEN.cast(into);
        for (long i = 0; i < blocks; i++, from += fromStep) {
            written.set(JAVA_LONG_UNALIGNED, to + i * Long.BYTES, read.get(JAVA_LONG_UNALIGNED, from));
        }
    }

    private static void longs(
            MemorySegment source, long from, long fromStep, MemorySegment into, long to, long toStep, long blocks) {
        MemorySegment read = READ.cast(source);
        MemorySegment written = WRITTEN.cast(into);
        for (long i = 0; i < blocks; i++, from += fromStep, to += toStep) {
            written.set(JAVA_LONG_UNALIGNED, to, read.get(JAVA_LONG_UNALIGNED, from));
        }
    }

    private static void ints(
            MemorySegment source, long from, long fromStep, MemorySegment into, long to, long toStep, long blocks) {
        MemorySegment read = READ.cast(source);
        MemorySegment written = WRITTEN.cast(into);
        for (long i = 0; i < blocks; i++, from += fromStep, to += toStep) {
            written.set(JAVA_INT_UNALIGNED, to, read.get(JAVA_INT_UNALIGNED, from));
        }
    }
}
