package dev.yonder.array;

import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Codec;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * An array of several dimensions, of which each rank holds one box, and whose elements start as zero. Any rank reads and updates
 * any <em>patch</em>: the box from one corner up to, and not including, another. A patch's data is a flat array in row-major
 * order, so the last index runs fastest. The rules are those of a {@link GlobalArray}. Every method is thread-safe.
 *
 * {@snippet :
 * try (var matrix = GlobalNdArray.ofDoubles(job, 100, 100)) {
 *     matrix.accumulate(new long[] {49, 0}, new long[] {51, 2}, Op.SUM, new double[] {1, 2, 3, 4});
 *     matrix.fence();
 * }
 * }
 *
 * @param <A> the primitive array that holds a patch
 */
public final class GlobalNdArray<A> implements AutoCloseable {
    private static final int MOST_DIMENSIONS = 16;

    private final DataType type;
    private final Function<A, MemorySegment> view;
    private final long[] shape;
    private final Tiling tiling;
    private final Window window;

    /** The part of a patch that one rank holds: where it lies in that rank's box, and in the patch's data. */
    private record Piece(int owner, long offset, Layout inBlock, Layout inPatch) {}

    private GlobalNdArray(Team team, long[] shape, DataType type, Function<A, MemorySegment> view) {
        this.type = type;
        this.view = view;
        this.shape = shape.clone();
        List<String> asked = team.allGather(type + Arrays.toString(shape), Codec.of(String.class));
        if (asked.stream().distinct().count() > 1) {
            throw new CollectiveMismatchException("the ranks ask for different global arrays: "
                    + asked.stream().distinct().toList());
        }
        checkShape();
        this.tiling = new Tiling(this.shape, team.size());
        long own = elements(lengths(tiling.start(team.rank()), tiling.end(team.rank())));
        this.window = Window.allocate(team, own * type.bytes());
    }

    /** Makes an array of ints. Collective; waits. Every member gives the same shape. */
    public static GlobalNdArray<int[]> ofInts(Team team, long... shape) {
        return new GlobalNdArray<>(team, shape, DataType.INT, MemorySegment::ofArray);
    }

    /** Makes an array of longs. Collective; waits. Every member gives the same shape. */
    public static GlobalNdArray<long[]> ofLongs(Team team, long... shape) {
        return new GlobalNdArray<>(team, shape, DataType.LONG, MemorySegment::ofArray);
    }

    /** Makes an array of floats. Collective; waits. Every member gives the same shape. */
    public static GlobalNdArray<float[]> ofFloats(Team team, long... shape) {
        return new GlobalNdArray<>(team, shape, DataType.FLOAT, MemorySegment::ofArray);
    }

    /** Makes an array of doubles. Collective; waits. Every member gives the same shape. */
    public static GlobalNdArray<double[]> ofDoubles(Team team, long... shape) {
        return new GlobalNdArray<>(team, shape, DataType.DOUBLE, MemorySegment::ofArray);
    }

    /** {@return the type of the elements} */
    public DataType type() {
        return type;
    }

    /** {@return the length of each dimension} */
    public long[] shape() {
        return shape.clone();
    }

    /** {@return the rank that holds an element} */
    public int ownerOf(long... index) {
        long[] next = Arrays.stream(index).map(at -> at + 1).toArray();
        checkPatch(index, next);
        return tiling.ownersOf(index, next).getFirst();
    }

    /** {@return the first corner of a rank's box} */
    public long[] blockStart(int rank) {
        return tiling.start(Objects.checkIndex(rank, window.size()));
    }

    /** {@return the corner behind the last element of a rank's box} */
    public long[] blockEnd(int rank) {
        return tiling.end(Objects.checkIndex(rank, window.size()));
    }

    /** {@return this rank's box in row-major order, for plain loads and stores} */
    public MemorySegment local() {
        return window.local();
    }

    /** Reads a patch, and waits for it. */
    public void get(long[] from, long[] to, A destination) {
        MemorySegment data = view.apply(destination);
        pieces(from, to, data)
                .forEach(piece -> window.get(piece.owner, piece.offset, piece.inBlock, data, 0, piece.inPatch));
    }

    /** Writes a patch. */
    public void put(long[] from, long[] to, A source) {
        MemorySegment data = view.apply(source);
        pieces(from, to, data)
                .forEach(piece -> window.put(piece.owner, piece.offset, piece.inBlock, data, 0, piece.inPatch));
    }

    /** Combines data into a patch, each element atomically. */
    public void accumulate(long[] from, long[] to, Op op, A source) {
        type.require(op);
        MemorySegment data = view.apply(source);
        List<Piece> pieces = pieces(from, to, data);
        PiecewiseUpdate.apply(window, pieces.size(), i -> {
            Piece piece = pieces.get(i);
            window.accumulate(piece.owner, piece.offset, piece.inBlock, op, data, 0, piece.inPatch);
        });
    }

    /** Waits until this rank's earlier writes have taken effect. Not collective. */
    public void flush() {
        window.flushAll();
    }

    /** Waits until every member has called it, and all their earlier writes and stores have taken effect. Collective. */
    public void fence() {
        window.fence();
    }

    /** Completes this rank's writes and ends its use of the array. Never waits for another rank's code. */
    @Override
    public void close() {
        window.close();
    }

    private List<Piece> pieces(long[] from, long[] to, MemorySegment data) {
        checkPatch(from, to);
        long[] patch = lengths(from, to);
        if (elements(patch) != type.elementsIn(data.byteSize())) {
            throw new IllegalArgumentException("a patch of " + Arrays.toString(patch) + " has " + elements(patch)
                    + " elements, but its array has " + type.elementsIn(data.byteSize()));
        }
        List<Piece> pieces = new ArrayList<>();
        for (int owner : data.byteSize() == 0 ? List.<Integer>of() : tiling.ownersOf(from, to)) {
            long[] start = tiling.start(owner);
            long[] end = tiling.end(owner);
            long[] first = new long[shape.length];
            long[] common = new long[shape.length];
            Arrays.setAll(first, axis -> Math.max(from[axis], start[axis]));
            Arrays.setAll(common, axis -> Math.min(to[axis], end[axis]) - first[axis]);
            Layout inBlock = Layout.subArray(Layout.of(type), lengths(start, end), lengths(start, first), common);
            // Without its place, the layout is the same for all patches of a shape, and so is sent to the owner only
            // once.
            pieces.add(new Piece(
                    owner,
                    inBlock.lowestByte(),
                    inBlock.shifted(-inBlock.lowestByte()).withBounds(0, 0),
                    Layout.subArray(Layout.of(type), patch, lengths(from, first), common)));
        }
        return pieces;
    }

    private void checkShape() {
        boolean sound = shape.length >= 1 && shape.length <= MOST_DIMENSIONS;
        long room = Long.MAX_VALUE / type.bytes();
        for (long length : shape) {
            sound &= length >= 0 && length <= room;
            room /= Math.max(1, length);
        }
        if (!sound) {
            throw new IllegalArgumentException("a global array cannot have the shape " + Arrays.toString(shape)
                    + ": it has 1 to " + MOST_DIMENSIONS + " lengths of 0 or more, and under 2^63 bytes");
        }
    }

    private void checkPatch(long[] from, long[] to) {
        boolean inside = from.length == shape.length && to.length == shape.length;
        for (int axis = 0; inside && axis < shape.length; axis++) {
            inside = 0 <= from[axis] && from[axis] <= to[axis] && to[axis] <= shape[axis];
        }
        if (!inside) {
            throw new IndexOutOfBoundsException("the patch from " + Arrays.toString(from) + " to " + Arrays.toString(to)
                    + " is not within an array of " + Arrays.toString(shape));
        }
    }

    private static long[] lengths(long[] from, long[] to) {
        long[] lengths = new long[from.length];
        Arrays.setAll(lengths, axis -> to[axis] - from[axis]);
        return lengths;
    }

    private static long elements(long[] lengths) {
        return Arrays.stream(lengths).reduce(1, Math::multiplyExact);
    }
}
