package dev.yonder.array;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * An array whose elements are spread over a team in consecutive blocks, and start as zero. Any rank
 * reads and updates any element by its index, with no help from its owner. Every method is thread-safe.
 *
 * <p>The rules are those of a {@link Window}. A call that reads waits for its result. A call that writes waits only while
 * the network has no room. It has finished with its source when it returns, and has taken effect after {@link #flush}, {@link
 * #fence} or {@link #close}. Accumulates are atomic per element. A bad index throws {@link IndexOutOfBoundsException}
 * before anything is written.
 */
public abstract sealed class GlobalArray implements AutoCloseable
        permits GlobalIntArray, GlobalLongArray, GlobalFloatArray, GlobalDoubleArray {
    /** Reads that are under way at once. */
    private static final int OPEN_READS = 1024;

    /** Up to this size, copying a piece once more costs less than a round trip for it alone. */
    private static final long SMALL_PIECE_BYTES = 64 << 10;

    final Window window;
    private final DataType type;
    private final int elementBytes;
    private final long length;
    private final Distribution distribution;

    /** The members whose elements a plain load reaches. */
    private final BitSet onThisHost = new BitSet();

    GlobalArray(Team team, Distribution distribution, DataType type, WindowOptions options) {
        this.type = type;
        this.elementBytes = type.bytes();
        this.length = distribution.start(team.size());
        this.distribution = distribution;
        for (int rank = 0; rank < team.size(); rank++) {
            onThisHost.set(rank, team.hostOf(rank) == team.hostOf(team.rank()));
        }
        long own = distribution.start(team.rank() + 1) - distribution.start(team.rank());
        this.window = Window.allocate(team, own * elementBytes, options);
    }

    static Distribution even(Team team, long length, DataType type) {
        long shortest = team.allReduceLong(Op.MIN, length);
        long longest = team.allReduceLong(Op.MAX, length);
        if (shortest != longest) {
            throw new CollectiveMismatchException(
                    "the ranks ask for global arrays of different lengths, from " + shortest + " to " + longest);
        }
        if (length < 0 || length > Long.MAX_VALUE / type.bytes()) {
            throw new IllegalArgumentException("a global array cannot have the length " + length);
        }
        return Distribution.of(length, team.size());
    }

    static Distribution uneven(Team team, long ownLength, DataType type) {
        long[] lengths = new long[team.size()];
        team.allGather(new long[] {ownLength}, lengths);
        return new Distribution.Uneven(lengths, Long.MAX_VALUE / type.bytes());
    }

    /** {@return the type of the elements} */
    public final DataType type() {
        return type;
    }

    /** {@return the number of elements on all ranks together} */
    public final long length() {
        return length;
    }

    /** {@return the rank that holds an element} */
    public final int ownerOf(long index) {
        return distribution.ownerOf(Objects.checkIndex(index, length));
    }

    /** {@return the first index of a rank's block} */
    public final long blockStart(int rank) {
        return distribution.start(Objects.checkIndex(rank, window.size()));
    }

    /** {@return the index behind the last of a rank's block} */
    public final long blockEnd(int rank) {
        return distribution.start(Objects.checkIndex(rank, window.size()) + 1);
    }

    /** {@return this rank's block for plain loads and stores; its element 0 has the index {@code blockStart(rank)}} */
    public final MemorySegment local() {
        return window.local();
    }

    /** Waits until this rank's earlier writes have taken effect. Not collective. */
    public final void flush() {
        window.flushAll();
    }

    /** Waits until every member has called it, and all their earlier writes and stores have taken effect. Collective. */
    public final void fence() {
        window.fence();
    }

    /** Completes this rank's writes and ends its use of the array. Never waits for another rank's code. */
    @Override
    public final void close() {
        window.close();
    }

    /** Reads consecutive elements into a segment, and waits for them. */
    public final void get(long index, MemorySegment destination) {
        List<Piece> pieces = pieces(index, destination);
        if (pieces.size() <= 1 || destination.byteSize() > Math.min(pieces.size(), OPEN_READS) * SMALL_PIECE_BYTES) {
            pieces.forEach(piece -> window.get(piece.owner, piece.offset, piece.data));
            return;
        }
        // Reads that overlap cannot borrow the destination: they would go on writing it after an exception.
        MemorySegment copy = MemorySegment.ofArray(new byte[Math.toIntExact(destination.byteSize())]);
        Request.awaitAll(pieces(index, copy).stream()
                .map(piece -> window.getAsync(piece.owner, piece.offset, piece.data))
                .toList());
        destination.copyFrom(copy);
    }

    /** Writes a segment's elements to consecutive places. */
    public final void put(long index, MemorySegment source) {
        pieces(index, source).forEach(piece -> window.put(piece.owner, piece.offset, piece.data));
    }

    /** Combines a segment's elements into consecutive places, each atomically. */
    public final void accumulate(long index, Op op, MemorySegment source) {
        type.require(op);
        List<Piece> pieces = pieces(index, source);
        PiecewiseUpdate.apply(window, pieces.size(), i -> {
            Piece piece = pieces.get(i);
            window.accumulate(piece.owner, piece.offset, op, type, piece.data);
        });
    }

    final long offset(int owner, long index) {
        return (index - distribution.start(owner)) * elementBytes;
    }

    /** Has the caller read the element at each position of the list that lies on this host, and fetches the others. */
    final void gather(long[] indices, MemorySegment destination, IntConsumer read) {
        check(indices, indices.length);
        List<Request<?>> reads = new ArrayList<>();
        for (int i = 0; i < indices.length; i++) {
            int owner = distribution.ownerOf(indices[i]);
            if (onThisHost.get(owner)) {
                read.accept(i);
                continue;
            }
            long at = (long) i * elementBytes;
            reads.add(window.getAsync(owner, offset(owner, indices[i]), destination.asSlice(at, elementBytes)));
            if (reads.size() == OPEN_READS) {
                Request.awaitAll(reads);
                reads.clear();
            }
        }
        Request.awaitAll(reads);
    }

    /** Has the caller put the value at each position of the list. */
    final void scatter(long[] indices, int values, IntConsumer put) {
        check(indices, values);
        for (int i = 0; i < indices.length; i++) {
            put.accept(i);
        }
    }

    /** Has the caller accumulate the value at each position of the list. */
    final void scatter(long[] indices, Op op, int values, IntConsumer accumulate) {
        type.require(op);
        check(indices, values);
        PiecewiseUpdate.apply(window, indices.length, accumulate);
    }

    private void check(long[] indices, int values) {
        if (indices.length != values) {
            throw new IllegalArgumentException("there are " + indices.length + " indices for " + values + " values");
        }
        for (long index : indices) {
            Objects.checkIndex(index, length);
        }
    }

    private List<Piece> pieces(long index, MemorySegment data) {
        long count = type.elementsIn(data.byteSize());
        Objects.checkFromIndexSize(index, count, length);
        List<Piece> pieces = new ArrayList<>();
        for (long at = index; at < index + count; ) {
            int owner = distribution.ownerOf(at);
            long end = Math.min(index + count, distribution.start(owner + 1));
            pieces.add(new Piece(
                    owner, offset(owner, at), data.asSlice((at - index) * elementBytes, (end - at) * elementBytes)));
            at = end;
        }
        return pieces;
    }

    /** The part of a range that one rank holds. */
    private record Piece(int owner, long offset, MemorySegment data) {}
}
