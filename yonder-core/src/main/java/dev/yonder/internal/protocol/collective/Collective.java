package dev.yonder.internal.protocol.collective;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls that all members of a team must make in the same order. A call and the arguments that must agree make its
 * signature, which travels with its frames:
 *
 * <pre>
 *  bit 0      6     11     16            48        64
 *      +------+-----+------+-------------+---------+   op, type and root are plus one, or 0 if the call has none;
 *      | call | op  | type |    root     | element |   element is the size of a user's reducer's, capped
 *      +------+-----+------+-------------+---------+
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // The frame version covers the order of these enums.
public enum Collective {
    BARRIER("barrier"),
    QUIESCE("quiesce"),
    BARRIER_ASYNC("barrierAsync"),
    BROADCAST("broadcast"),
    REDUCE("reduce"),
    ALL_REDUCE("allReduce"),
    SCAN("scan"),
    EXCLUSIVE_SCAN("exclusiveScan"),
    REDUCE_SCATTER("reduceScatter"),
    REDUCE_SCATTER_BLOCKS("reduceScatter with Blocks"),
    GATHER("gather"),
    GATHER_BLOCKS("gather with Blocks"),
    ALL_GATHER("allGather"),
    ALL_GATHER_BLOCKS("allGather with Blocks"),
    SCATTER("scatter"),
    SCATTER_BLOCKS("scatter with Blocks"),
    ALL_TO_ALL("allToAll"),
    ALL_TO_ALL_BLOCKS("allToAll with Blocks"),
    JOIN("joining the job"),
    SPLIT("split"),
    SHRINK("shrink"),
    MAILBOX_OPEN("Mailbox.open"),
    MAILBOX_EXCHANGE("Mailbox.exchange"),
    ALL_REDUCE_SCALAR("scalar allReduce"),
    REGISTER("ActiveMessage.register"),
    LEAVE("leaving the job"),
    WINDOW_CREATE("the creation of a window"),
    FENCE("fence"),
    SECOND_COUNT("the second count of a quiesce"),
    ADMIT("admit"),
    BROADCAST_VALUE("broadcast of a value"),
    GATHER_UNEVEN("gather of values or uneven arrays"),
    ALL_GATHER_UNEVEN("allGather of values or uneven arrays"),
    SCATTER_UNEVEN("scatter of values or uneven arrays"),
    ALL_TO_ALL_UNEVEN("allToAll of values or uneven arrays");

    public static final int NO_ROOT = -1;

    private static final int OP_SHIFT = 6;
    private static final int TYPE_SHIFT = 11;
    private static final int ROOT_SHIFT = 16;
    private static final int ELEMENT_SHIFT = 48;
    private static final long LARGEST_ELEMENT = 0xFFFF;
    private static final int FIELD_MASK = 31;

    private final String call;

    Collective(String call) {
        this.call = call;
    }

    String call() {
        return call;
    }

    static Collective onUnevenArrays(Call.Pattern pattern) {
        if (pattern == Call.Pattern.BROADCAST) {
            return BROADCAST_VALUE;
        } else if (pattern == Call.Pattern.GATHER) {
            return GATHER_UNEVEN;
        } else if (pattern == Call.Pattern.ALL_GATHER) {
            return ALL_GATHER_UNEVEN;
        }
        return pattern == Call.Pattern.SCATTER ? SCATTER_UNEVEN : ALL_TO_ALL_UNEVEN;
    }

    /** Whether the caller lays out the blocks. */
    boolean takesBlocks() {
        return this == REDUCE_SCATTER_BLOCKS
                || this == GATHER_BLOCKS
                || this == ALL_GATHER_BLOCKS
                || this == SCATTER_BLOCKS
                || this == ALL_TO_ALL_BLOCKS;
    }

    public long signature() {
        return ordinal();
    }

    public long signature(@Nullable Op op, @Nullable DataType type, int root) {
        return ordinal()
                | (op == null ? 0 : op.ordinal() + 1) << OP_SHIFT
                | (type == null ? 0 : type.ordinal() + 1) << TYPE_SHIFT
                | (root + 1L) << ROOT_SHIFT;
    }

    /** The signature of a call with a user's reducer. */
    long signature(long elementBytes, int root) {
        return signature(null, null, root) | Math.min(elementBytes, LARGEST_ELEMENT) << ELEMENT_SHIFT;
    }

    /** The call in words, such as "broadcast(root 2, 16 bytes)". */
    static String describe(long signature, long extent) {
        List<String> arguments = new ArrayList<>();
        addName(arguments, Op.values(), (int) signature >> OP_SHIFT & FIELD_MASK);
        addName(arguments, DataType.values(), (int) signature >> TYPE_SHIFT & FIELD_MASK);
        if (signature >>> ELEMENT_SHIFT != 0) {
            arguments.add("a reducer of " + (signature >>> ELEMENT_SHIFT) + "-byte elements");
        }
        if ((int) (signature >> ROOT_SHIFT) != 0) {
            arguments.add("root " + ((int) (signature >> ROOT_SHIFT) - 1));
        }
        if (extent != 0) {
            arguments.add(extent > 0 ? extent + " bytes" : "sizes with the digest " + Long.toHexString(extent));
        }
        int index = (int) signature & (1 << OP_SHIFT) - 1;
        String call = index < values().length ? values()[index].call : "an unknown call";
        boolean bare = arguments.isEmpty() || (index < values().length && values()[index].choosesOwnArguments());
        return bare ? call : call + "(" + String.join(", ", arguments) + ")";
    }

    /**
     * Whether Yonder chooses the call's operator and sizes. Error messages omit them, since the user's code does not
     * show them.
     */
    private boolean choosesOwnArguments() {
        return switch (this) {
            case ADMIT, QUIESCE, JOIN, SPLIT, MAILBOX_OPEN, MAILBOX_EXCHANGE, REGISTER, LEAVE, WINDOW_CREATE -> true;
            default -> false;
        };
    }

    private static void addName(List<String> names, Enum<?>[] all, int field) {
        if (field > 0 && field <= all.length) {
            names.add(all[field - 1].name());
        }
    }
}
