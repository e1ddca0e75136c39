package dev.yonder.data;

import dev.yonder.data.Shape.Parts;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The innermost loops of a layout copy: equal blocks at equal distances, or a list of runs.
 *
 * <p>Once a program has used three classes of segment, every access to a segment of unknown class makes virtual calls
 * inside the JDK, and such a loop runs some fifty times slower. So each pair of classes gets a hidden copy of {@link
 * StridedCopyTemplate} in which both are constants.
 */
abstract class StridedCopy {
    private static final Map<Class<?>, Map<Class<?>, StridedCopy>> COPIES = new ConcurrentHashMap<>();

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
        Map<Class<?>, StridedCopy> bySource = COPIES.computeIfAbsent(source.getClass(), _ -> new ConcurrentHashMap<>());
        StridedCopy known = bySource.get(destination.getClass());
        return known != null
                ? known
                : bySource.computeIfAbsent(destination.getClass(), written -> define(source.getClass(), written));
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
