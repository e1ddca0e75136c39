package dev.yonder.data;

import dev.yonder.data.Shape.Parts;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The innermost loops of a layout copy: equal blocks at equal distances, or a list of runs.
 *
 * <p>Once a program has used three classes of segment, every access to a segment of unknown class makes virtual calls
 * inside the JDK, and such a loop runs some fifty times slower. So each pair of classes gets a hidden copy of {@link
 * StridedCopyTemplate} in which both are constants.
 */
abstract class StridedCopy {
    /** A program uses a few pairs of classes. */
    private static final List<StridedCopy> COPIES = new CopyOnWriteArrayList<>();

    private Class<?> read = MemorySegment.class;
    private Class<?> written = MemorySegment.class;

    abstract void copy(
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment into,
            long to,
            long toStep,
            long block,
            long blocks);

    /** Packs the runs {@code first} to {@code end - 1} of a list. Both offsets are those of the list's start. */
    abstract void copyFromRuns(
            MemorySegment source, long from, Parts runs, int first, int end, MemorySegment into, long to);

    /** The reverse of {@link #copyFromRuns}. */
    abstract void copyToRuns(
            MemorySegment source, long from, Parts runs, int first, int end, MemorySegment into, long to);

    static StridedCopy between(MemorySegment source, MemorySegment destination) {
        for (int i = 0; i < COPIES.size(); i++) {
            StridedCopy known = COPIES.get(i);
            if (known.read == source.getClass() && known.written == destination.getClass()) {
                return known;
            }
        }
        // Threads that race each add their own, and later calls find the first.
        StridedCopy made = define(source.getClass(), destination.getClass());
        made.read = source.getClass();
        made.written = destination.getClass();
        COPIES.add(made);
        return made;
    }

    private static StridedCopy define(Class<?> read, Class<?> written) {
        try (InputStream code = StridedCopy.class.getResourceAsStream("StridedCopyTemplate.class")) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(
                            Objects.requireNonNull(code).readAllBytes(), List.of(read, written), true)
                    .lookupClass();
            return (StridedCopy) copy.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot make the copy loop from " + read + " to " + written, e);
        }
    }
}
