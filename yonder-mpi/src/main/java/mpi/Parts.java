package mpi;

import dev.yonder.data.Blocks;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One block of a buffer for each rank or neighbour. */
final class Parts {
    private final MemorySegment memory;
    private final Items[] parts;
    private final boolean direct;
    private final Blocks blocks;
    private @Nullable MemorySegment staged;

    private Parts(
            @Nullable Object buffer,
            int number,
            IntToLongFunction origins,
            IntUnaryOperator counts,
            IntFunction<Datatype> types) {
        MemorySegment whole = Buffers.memoryOf(buffer);
        memory = whole;
        parts = IntStream.range(0, number)
                .mapToObj(i -> Items.at(whole, buffer, origins.applyAsLong(i), counts.applyAsInt(i), types.apply(i)))
                .toArray(Items[]::new);
        direct = Stream.of(parts).allMatch(Items::isDirect);
        long[] sizes = Stream.of(parts).mapToLong(Items::bytes).toArray();
        blocks = direct ? Blocks.at(Stream.of(parts).mapToLong(Items::origin).toArray(), sizes) : Blocks.packed(sizes);
    }

    /** Blocks of one count that follow each other. */
    static Parts equal(Object buffer, int count, Datatype type, int number) {
        return new Parts(buffer, number, i -> extents((long) i * count, type), _ -> count, _ -> type);
    }

    /** Blocks at displacements in extents. */
    static Parts varying(Object buffer, int[] counts, int[] displacements, Datatype type, int number) {
        requireLengths(counts, displacements, number);
        return new Parts(buffer, number, i -> extents(displacements[i], type), i -> counts[i], _ -> type);
    }

    /** Blocks of their own types, at displacements in bytes. The type of an empty one is not looked at. */
    static Parts mixed(Object buffer, int[] counts, int[] displacements, Datatype[] types, int number) {
        requireLengths(counts, displacements, number);
        Checks.requireLength(types.length, number, "datatypes");
        return new Parts(
                buffer, number, i -> displacements[i], i -> counts[i], i -> counts[i] == 0 ? MPI.BYTE : types[i]);
    }

    static long extents(long count, Datatype type) {
        return Math.multiplyExact(count, type.map().layout().extent());
    }

    private static void requireLengths(int[] counts, int[] displacements, int number) {
        Checks.requireLength(counts.length, number, "counts");
        Checks.requireLength(displacements.length, number, "displacements");
    }

    Items part(int index) {
        return parts[index];
    }

    /** Where the blocks lie in {@link #source} and {@link #destination}. */
    Blocks blocks() {
        return blocks;
    }

    MemorySegment source() {
        if (direct) {
            return memory;
        }
        MemorySegment packed = Buffers.scratch(blocks.extent());
        for (int i = 0; i < parts.length; i++) {
            parts[i].pack(packed, blocks.offset(i));
        }
        return packed;
    }

    /** Gives the place for the blocks to arrive in. {@link #settle} must follow. */
    MemorySegment destination() {
        if (direct) {
            return memory;
        }
        MemorySegment place = Buffers.scratch(blocks.extent());
        staged = place;
        return place;
    }

    void settle() {
        for (int i = 0; staged != null && i < parts.length; i++) {
            parts[i].unpack(staged, blocks.offset(i), blocks.bytes(i));
        }
    }
}
