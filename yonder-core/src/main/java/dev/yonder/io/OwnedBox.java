package dev.yonder.io;

import dev.yonder.Team;
import dev.yonder.array.GlobalArray;
import dev.yonder.array.GlobalNdArray;
import dev.yonder.data.DataType;
import dev.yonder.grid.Block;
import dev.yonder.grid.Box;
import dev.yonder.io.Manifest.Piece;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** The box of a distributed array that this rank owns, and the memory that holds it. The last axis runs fastest. */
final class OwnedBox {
    final String type;
    final Corners owned;

    private final long cells;
    private final long cellBytes;
    private final Corners stored;
    private final MemorySegment memory;

    /** A box, from one corner up to, and not including, another. */
    static final class Corners {
        final long[] from;
        final long[] to;

        Corners(long[] from, long[] to) {
            this.from = from;
            this.to = to;
        }

        static Corners of(Piece piece) {
            return new Corners(unboxed(piece.from()), unboxed(piece.to()));
        }

        private static long[] unboxed(List<Long> corner) {
            return corner.stream().mapToLong(Long::longValue).toArray();
        }

        Corners intersect(Corners other) {
            return new Corners(
                    each(from.length, axis -> Math.max(from[axis], other.from[axis])),
                    each(from.length, axis -> Math.min(to[axis], other.to[axis])));
        }

        long cells() {
            return Arrays.stream(each(from.length, axis -> Math.max(0, to[axis] - from[axis])))
                    .reduce(1, Math::multiplyExact);
        }

        long indexOf(long[] cell) {
            long index = 0;
            for (int axis = 0; axis < cell.length; axis++) {
                index = index * (to[axis] - from[axis]) + cell[axis] - from[axis];
            }
            return index;
        }
    }

    private interface RowVisitor {
        void visit(long[] firstCell, long bytes) throws IOException;
    }

    private OwnedBox(
            DataType element, long components, long[] shape, Corners owned, Corners stored, MemorySegment memory) {
        this.type = "array of " + (components == 1 ? "" : components + " ") + element + " " + Arrays.toString(shape);
        this.cells = new Corners(new long[shape.length], shape).cells();
        this.cellBytes = components * element.bytes();
        this.owned = owned;
        this.stored = stored;
        this.memory = memory;
        if (memory.byteSize() != stored.cells() * cellBytes) {
            throw new IllegalArgumentException("the " + type + " belongs to another team");
        }
    }

    static OwnedBox of(Team team, GlobalArray array) {
        Corners own = new Corners(new long[] {array.blockStart(team.rank())}, new long[] {array.blockEnd(team.rank())});
        return new OwnedBox(array.type(), 1, new long[] {array.length()}, own, own, array.local());
    }

    static OwnedBox of(Team team, GlobalNdArray<?> array) {
        Corners own = new Corners(array.blockStart(team.rank()), array.blockEnd(team.rank()));
        return new OwnedBox(array.type(), 1, array.shape(), own, own, array.local());
    }

    /** A lattice's dimension 0 runs fastest, so it is the last axis. */
    static OwnedBox of(Block block, DataType element, MemorySegment field) {
        long elements = element.elementsIn(field.byteSize());
        long sites = block.stored().sites();
        if (elements == 0 || elements % sites != 0) {
            throw new IllegalArgumentException(
                    "a field of " + elements + " elements does not fill a block that stores " + sites + " sites");
        }
        int axes = block.sites().dimensions();
        long[] shape = each(axes, axis -> block.sites().size(axes - 1 - axis));
        return new OwnedBox(
                element, elements / sites, shape, reversed(block.owned(), axes), reversed(block.stored(), axes), field);
    }

    private static Corners reversed(Box box, int axes) {
        return new Corners(each(axes, axis -> box.from(axes - 1 - axis)), each(axes, axis -> box.to(axes - 1 - axis)));
    }

    private static long[] each(int axes, IntToLongFunction value) {
        return IntStream.range(0, axes).mapToLong(value).toArray();
    }

    /** The number of cells on all ranks together. */
    long cells() {
        return cells;
    }

    void write(PartWriter out) throws IOException {
        forEachRow(owned, (cell, bytes) -> out.write(memory.asSlice(stored.indexOf(cell) * cellBytes, bytes)));
    }

    /** Copies in what this rank owns of a saved box. */
    void fill(Corners saved, MemorySegment source) throws IOException {
        forEachRow(
                owned.intersect(saved),
                (cell, bytes) -> MemorySegment.copy(
                        source, saved.indexOf(cell) * cellBytes, memory, stored.indexOf(cell) * cellBytes, bytes));
    }

    private void forEachRow(Corners box, RowVisitor visitor) throws IOException {
        int last = box.from.length - 1;
        long rowCells = box.to[last] - box.from[last];
        long[] cell = box.from.clone();
        for (long left = box.cells(); left > 0; left -= rowCells) {
            visitor.visit(cell, rowCells * cellBytes);
            for (int axis = last - 1; axis >= 0 && ++cell[axis] == box.to[axis]; axis--) {
                cell[axis] = box.from[axis];
            }
        }
    }
}
