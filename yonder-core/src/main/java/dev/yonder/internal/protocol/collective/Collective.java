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
 *  bit 0      6     11     16            48
 *      +------+-----+------+-------------+
 *      | call | op  | type |    root     |   each of the last three plus one, or 0 if the call has none
 *      +------+-----+------+-------------+
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // The frame version covers the order of these enums.
public enum Collective {
    BARRIER("barrier"),
    QUIESCE("quiesce"),
    ALL_REDUCE_SCALAR("allReduce of a scalar"),
    REGISTER("ActiveMessage.register"),
    LEAVE("leaving the job"),
    WINDOW_CREATE("the creation of a window"),
    FENCE("fence");

    public static final int NO_ROOT = -1;

    private static final int OP_SHIFT = 6;
    private static final int TYPE_SHIFT = 11;
    private static final int ROOT_SHIFT = 16;
    private static final int FIELD_MASK = 31;

    private final String call;

    Collective(String call) {
        this.call = call;
    }

    String call() {
        return call;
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

    /** The call in words, such as "broadcast(root 2)". */
    static String describe(long signature) {
        List<String> arguments = new ArrayList<>();
        addName(arguments, Op.values(), (int) signature >> OP_SHIFT & FIELD_MASK);
        addName(arguments, DataType.values(), (int) signature >> TYPE_SHIFT & FIELD_MASK);
        if (signature >> ROOT_SHIFT != 0) {
            arguments.add("root " + ((signature >> ROOT_SHIFT) - 1));
        }
        int index = (int) signature & (1 << OP_SHIFT) - 1;
        String call = index < values().length ? values()[index].call : "an unknown call";
        return arguments.isEmpty() ? call : call + "(" + String.join(", ", arguments) + ")";
    }

    private static void addName(List<String> names, Enum<?>[] all, int field) {
        if (field > 0 && field <= all.length) {
            names.add(all[field - 1].name());
        }
    }
}
