package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Blocks;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.protocol.collective.Call.Pattern;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a collective on arrays whose lengths the receivers do not know. It is one {@link Call} in two stages.
 *
 * <p>The first stage moves a <em>cell</em> of a fixed size for each block. A cell starts with a label, and has the block behind
 * that if all of its sender's blocks fit. The receivers then make their arrays. The second stage moves the blocks straight
 * into those, and is left out if all came in their cells.
 *
 * <pre>
 * a label:  bit 0                7                      8                64
 *               | the array's type | a second stage follows | the block's bytes |
 * </pre>
 *
 * @param <A> the type of the arrays
 */
public final class UnevenArrays<A> {
    private static final List<Class<?>> TYPES = List.of(
            byte[].class, short[].class, char[].class, int[].class, long[].class, float[].class, double[].class);
    private static final int[] ELEMENT_BYTES = {1, 2, 2, 4, 8, 4, 8};
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;
    private static final long FOLLOWS = 1 << 7;
    private static final int SIZE_SHIFT = 8;

    /** In the slots, that is the flag's cache line and three more. They take far less time than a further round. */
    private static final int MOST_CELL_WORDS = 28;

    /** In a large team, the cells shrink so that those of all members have about this many words. */
    private static final int WORDS_OF_ALL_CELLS = 1024;

    private final Members members;
    private final Pattern pattern;
    private final int root;
    private final Class<A> type;
    private final int typeIndex;
    private final int cellWords;
    private final Operand[] outgoing;
    private final long[] cells;
    private boolean follows;

    /** Null until the arrays are made. An all-to-all has one array for each block, and the other calls one for all. */
    private A @Nullable [] arrays;

    private @Nullable Blocks incoming;

    private UnevenArrays(Members members, Pattern pattern, int root, Class<A> type, Operand[] outgoing, int senders) {
        this.members = members;
        this.pattern = pattern;
        this.root = root;
        this.type = type;
        this.typeIndex = TYPES.indexOf(type);
        this.outgoing = outgoing;
        // Only its root would know that a gather needs no second stage.
        this.follows = pattern == Pattern.GATHER;
        this.cellWords = follows ? 1 : Math.clamp(WORDS_OF_ALL_CELLS / members.size(), 1, MOST_CELL_WORDS);
        this.cells = new long[senders * cellWords];
    }

    public static <A> UnevenArrays<A> allGather(Members members, MemorySegment mine, Class<A> type) {
        return new UnevenArrays<>(members, Pattern.ALL_GATHER, Collective.NO_ROOT, type, one(mine), members.size());
    }

    public static <A> UnevenArrays<A> gather(Members members, int root, MemorySegment mine, Class<A> type) {
        return new UnevenArrays<>(
                members, Pattern.GATHER, root, type, one(mine), isRoot(members, root) ? members.size() : 0);
    }

    /** The root gets nothing. */
    public static UnevenArrays<byte[]> broadcast(Members members, int root, MemorySegment data) {
        return isRoot(members, root)
                ? new UnevenArrays<>(members, Pattern.BROADCAST, root, byte[].class, one(data), 0)
                : new UnevenArrays<>(members, Pattern.BROADCAST, root, byte[].class, new Operand[0], 1);
    }

    public static <A> UnevenArrays<A> scatter(Members members, int root, A @Nullable [] parts, Class<A> type) {
        Operand[] outgoing =
                isRoot(members, root) ? each(members, Objects.requireNonNull(parts, "parts")) : new Operand[0];
        return new UnevenArrays<>(members, Pattern.SCATTER, root, type, outgoing, 1);
    }

    public static <A> UnevenArrays<A> allToAll(Members members, A[] parts, Class<A> type) {
        return new UnevenArrays<>(
                members, Pattern.ALL_TO_ALL, Collective.NO_ROOT, type, each(members, parts), members.size());
    }

    private static boolean isRoot(Members members, int root) {
        return members.jobRank(root) == members.jobRank(members.rank());
    }

    private static Operand[] one(MemorySegment block) {
        return new Operand[] {new Operand().set(block)};
    }

    /** Refuses parts that are not one for each member. */
    private static Operand[] each(Members members, Object[] parts) {
        if (parts.length != members.size()) {
            throw new IllegalArgumentException(
                    "there are " + parts.length + " parts for " + members.size() + " members");
        }
        Operand[] blocks = new Operand[parts.length];
        for (int rank = 0; rank < parts.length; rank++) {
            if (parts[rank] == null) {
                throw new NullPointerException("the part for rank " + rank + " is null");
            }
            blocks[rank] = whole(parts[rank]);
        }
        return blocks;
    }

    private static Operand whole(Object array) {
        return new Operand().set(Segments.ofArray(array));
    }

    /** Makes a new call the first stage. */
    Call begin(Call call) {
        long cellBytes = (long) cellWords * Long.BYTES;
        call.source.set(MemorySegment.ofArray(fillCells()));
        call.destination.set(MemorySegment.ofArray(cells));
        call.out.repeat(cellBytes, members.size());
        call.in.repeat(cellBytes, members.size());
        call.root = root;
        call.arrays = this;
        Collective kind = Collective.onUnevenArrays(pattern);
        return call.begin(kind, pattern, kind.signature(null, null, root), 0).sized(cellBytes, Call.NEVER_IN_PLACE);
    }

    private long[] fillCells() {
        for (Operand block : outgoing) {
            follows |= block.bytes() > (cellWords - 1L) * Long.BYTES;
        }
        long[] filled = new long[outgoing.length * cellWords];
        Operand room = whole(filled);
        for (int i = 0; i < outgoing.length; i++) {
            filled[i * cellWords] = outgoing[i].bytes() << SIZE_SHIFT | (follows ? FOLLOWS : 0) | typeIndex;
            if (!follows) {
                outgoing[i].copyTo(0, room, blockInCell(i), outgoing[i].bytes());
            }
        }
        return filled;
    }

    private long blockInCell(int index) {
        return ((long) index * cellWords + 1) * Long.BYTES;
    }

    /** About the heap that the call keeps until its first stage is over. */
    long keptBytes() {
        long bytes = (cells.length + (long) outgoing.length * cellWords) * Long.BYTES;
        for (Operand block : outgoing) {
            bytes += block.bytes();
        }
        return bytes;
    }

    /** Where the blocks lie in the {@link #joined} array. After the first stage. */
    public Blocks blocks() {
        if (incoming == null) {
            incoming = readLabels();
        }
        return incoming;
    }

    private Blocks readLabels() {
        long[] sizes = new long[cells.length / cellWords];
        for (int i = 0; i < sizes.length; i++) {
            long label = cells[i * cellWords];
            int index = (int) (label & FOLLOWS - 1);
            if (index != typeIndex) {
                int sender = pattern == Pattern.SCATTER || pattern == Pattern.BROADCAST ? root : i;
                throw new CollectiveMismatchException("rank " + sender + " gives "
                        + TYPES.get(index).getSimpleName() + " where this rank gives " + type.getSimpleName());
            }
            follows |= (label & FOLLOWS) != 0;
            sizes[i] = label >>> SIZE_SHIFT;
        }
        return Blocks.packed(sizes);
    }

    boolean isAllocated() {
        return arrays != null;
    }

    /** Makes the arrays. It touches nothing of the call, which may fail meanwhile. */
    @SuppressWarnings("unchecked") // The array's component type is A.
    void allocate() {
        Blocks sizes = blocks();
        boolean apart = pattern == Pattern.ALL_TO_ALL;
        A[] made = (A[]) Array.newInstance(type, apart ? sizes.count() : 1);
        for (int i = 0; i < made.length; i++) {
            made[i] = newArray(apart ? sizes.bytes(i) : sizes.extent());
        }
        arrays = made;
    }

    private A newArray(long bytes) {
        long length = bytes / ELEMENT_BYTES[typeIndex];
        if (length > LONGEST_ARRAY) {
            throw new LimitExceededException("the blocks have " + length
                    + " elements together, which no array holds; use the form with segments and Blocks");
        }
        FaultPoints.allocation();
        return type.cast(Array.newInstance(type.componentType(), (int) length));
    }

    /** Whether a second stage follows. After {@link #allocate}. */
    boolean follows() {
        return follows;
    }

    /** Ends a call that needs no second stage. */
    void emptyCells() {
        Blocks sizes = blocks();
        Operand from = whole(cells);
        boolean apart = pattern == Pattern.ALL_TO_ALL;
        Operand into = new Operand();
        for (int i = 0; i < sizes.count(); i++) {
            if (apart || i == 0) {
                into.set(Segments.ofArray(parts()[i]));
            }
            from.copyTo(blockInCell(i), into, apart ? 0 : sizes.offset(i), sizes.bytes(i));
        }
    }

    /** Makes the call its second stage. */
    void arrange(Call call, Buffers buffers) {
        Blocks sizes = blocks();
        boolean sendsParts = pattern == Pattern.SCATTER || pattern == Pattern.ALL_TO_ALL;
        long own = pattern == Pattern.ALL_TO_ALL ? sizes.bytes(members.rank()) : sizes.extent();
        Operand[] incomingParts = null;
        call.source.clear();
        call.destination.clear();
        if (sendsParts) {
            call.out.listParts(outgoing);
        } else if (outgoing.length > 0) {
            own = outgoing[0].bytes();
            call.source.set(outgoing[0].segment());
        }
        if (pattern == Pattern.ALL_TO_ALL) {
            incomingParts = each(members, parts());
            call.in.listParts(incomingParts);
        } else {
            call.destination.set(Segments.ofArray(joined()));
            call.in.divideDestination(call.destination, sizes, sizes.count());
        }
        buffers.useParts(sendsParts ? outgoing : null, incomingParts);
        call.hasBlocks = pattern != Pattern.BROADCAST;
        call.sized(own, Call.NEVER_IN_PLACE);
    }

    /** The blocks that have come, one behind the other. Not for an all-to-all. */
    public A joined() {
        return parts()[0];
    }

    /** The blocks that an all-to-all has brought. */
    public A[] parts() {
        return Objects.requireNonNull(arrays);
    }
}
