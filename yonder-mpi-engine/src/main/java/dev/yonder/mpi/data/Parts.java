package dev.yonder.mpi.data;

import dev.yonder.mpi.error.Checks;
import java.util.function.IntFunction;

/** One block of a buffer for each rank or neighbour. Nothing is checked until a block is asked for. */
public interface Parts {
    Data part(int index);

    /** Blocks at displacements in extents from where the data starts. */
    static Parts varying(Data start, int[] counts, int[] displacements) {
        return index -> start.after(entry(displacements, index, "displacements"), entry(counts, index, "counts"));
    }

    /** Blocks of their own types, at displacements in bytes. The type of an empty one is not looked at. */
    static Parts mixed(Object buffer, int[] counts, int[] displacements, IntFunction<ItemType> types) {
        return index -> entry(counts, index, "counts") == 0
                ? Data.NONE
                : new Data(buffer, entry(displacements, index, "displacements"), counts[index], types.apply(index));
    }

    private static int entry(int[] numbers, int index, String noun) {
        Checks.requireLength(numbers.length, index + 1, noun);
        return numbers[index];
    }
}
