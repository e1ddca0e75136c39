package dev.yonder.mpi.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of a datatype's basic elements in order, which relate a number of bytes to a number of elements.
 *
 * @param predefined the type whose signature this is, unless it is a derived one
 */
public record Signature(
        long bytes, long elements, List<Run> runs, @Nullable Predefined predefined) {
    public record Run(Signature part, long copies) {
        Signature alone() {
            return of(List.of(this));
        }
    }

    public static Signature basic(Predefined type) {
        return new Signature(type.type.bytes(), 1, List.of(), type);
    }

    Signature ofPair(Predefined pair) {
        return new Signature(bytes, elements, runs, pair);
    }

    public static Signature of(List<Run> runs) {
        return new Signature(
                runs.stream().mapToLong(run -> run.part.bytes * run.copies).sum(),
                runs.stream().mapToLong(run -> run.part.elements * run.copies).sum(),
                runs,
                null);
    }

    /** Counts the elements in a message of repeats of this signature, or gives a negative number if it ends within one. */
    public long elementsIn(long length) {
        return convert(length, true);
    }

    /** Measures a message of so many elements, from repeats of this signature. */
    public long bytesOf(long count) {
        return convert(count, false);
    }

    private long convert(long amount, boolean fromBytes) {
        long whole = size(fromBytes) == 0 ? 0 : amount / size(fromBytes);
        long rest = amount - whole * size(fromBytes);
        long result = whole * size(!fromBytes);
        for (Run run : runs) {
            if (rest < run.copies * run.part.size(fromBytes)) {
                return result + run.part.convert(rest, fromBytes);
            }
            rest -= run.copies * run.part.size(fromBytes);
            result += run.copies * run.part.size(!fromBytes);
        }
        return rest == 0 ? result : Long.MIN_VALUE;
    }

    private long size(boolean inBytes) {
        return inBytes ? bytes : elements;
    }
}
