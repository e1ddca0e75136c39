package dev.yonder.internal.protocol.window.remote;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.FrameWriter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The frames of one-sided access. Requests and writes are one-sided traffic, which the target applies on arrival.
 *
 * <pre>
 * type        header words                                          payload
 * PUT         key, offset                                           data
 * PUT_FLUSH   key, offset                                           data
 * PUT_BULK    position, key, offset, bytes                          data, placed with no copy
 * STORE       key, offset, code, bits                               offset and bits of further stores
 * SIGNAL      key, offset, code, operand
 * FETCH       key, id, offset, code, operand
 * COMPARE     key, id, offset, code, replacement, expected
 * DESCRIBE    key, slot, position, bytes                            a piece of a layout's description
 * PIECE       key, id, offset, code, slot, bytes, position, count   data or operands
 * GET_BULK    key, id, offset, bytes
 * FLUSH       key, id
 * ANSWER      key, id, bits or position                             data
 * REFUSAL     key, id, kind of fault                                text
 * DATA_BULK   position, key, id                                     data, placed with no copy
 * ASK_KEY     key, offset
 * KEY         key, part, its offset, its bytes                      what a device needs to reach it, or nothing
 * REVOKE_KEY  key, part, its offset
 * KEY_RETURNED  key, part
 * WRITTEN     key
 * HOLD        key, 1 or 0 to go on
 * </pre>
 *
 * A code holds the operator's ordinal plus one (0 for none) in its high half, and the type in its low half. A PIECE
 * whose id is {@link #NO_ANSWER} only writes. A GET_BULK, or the last PIECE of a get, may end with the last three words
 * of a SIGNAL.
 */
@SuppressWarnings("EnumOrdinal") // The frame version covers the order of these enums.
final class Wire {
    static final int PUT = FrameTable.WINDOW;
    static final int PUT_BULK = FrameTable.WINDOW + 1;
    static final int STORE = FrameTable.WINDOW + 2;
    static final int SIGNAL = FrameTable.WINDOW + 3;
    static final int FETCH = FrameTable.WINDOW + 4;
    static final int COMPARE = FrameTable.WINDOW + 5;
    static final int DESCRIBE = FrameTable.WINDOW + 6;
    static final int PIECE = FrameTable.WINDOW + 7;
    static final int GET_BULK = FrameTable.WINDOW + 8;
    static final int FLUSH = FrameTable.WINDOW + 9;
    static final int ANSWER = FrameTable.WINDOW + 10;
    static final int REFUSAL = FrameTable.WINDOW + 11;
    static final int DATA_BULK = FrameTable.WINDOW + 12;
    static final int HOLD = FrameTable.WINDOW + 13;
    static final int PUT_FLUSH = FrameTable.WINDOW + 14;
    static final int REVOKE_KEY = FrameTable.WINDOW + 18;
    static final int KEY_RETURNED = FrameTable.WINDOW + 19;
    static final int ASK_KEY = FrameTable.WINDOW + 20;
    static final int KEY = FrameTable.WINDOW + 21;
    static final int WRITTEN = FrameTable.WINDOW + 22;

    static final int PIECE_WORDS = 8;
    static final int GET_BULK_WORDS = 4;
    static final int FURTHER_STORE_BYTES = 2 * Long.BYTES;
    static final int SIGNAL_WORDS = 3;
    static final long NO_ANSWER = 0;

    /** The id under which a PUT_FLUSH is answered. A route has at most one in flight. */
    static final long PUT_FLUSH_ID = -1;

    static final long NO_PART = 0;
    static final int NO_SLOT = -1;

    private static final List<Op> OPS = List.of(Op.values());
    private static final List<DataType> TYPES = List.of(DataType.values());

    private Wire() {}

    static long code(@Nullable Op op, DataType type) {
        return Frame.pair(op == null ? 0 : op.ordinal() + 1, type.ordinal());
    }

    static @Nullable Op op(long code) {
        return Frame.high(code) == 0 ? null : OPS.get(Frame.high(code) - 1);
    }

    static DataType type(long code) {
        return TYPES.get(Frame.low(code));
    }

    /** The header words that a signal adds. */
    static int words(@Nullable Signal signal) {
        return signal == null ? 0 : SIGNAL_WORDS;
    }

    static FrameWriter append(FrameWriter frame, @Nullable Signal signal) {
        return signal == null
                ? frame
                : frame.word(signal.offset())
                        .word(code(signal.op(), DataType.LONG))
                        .word(signal.operand());
    }

    /** The signal whose words start at an index, or null if the header ends there. */
    static @Nullable Signal signal(Frame frame, int index) {
        if (frame.words() == index) {
            return null;
        }
        Op op = Objects.requireNonNull(op(frame.word(index + 1)), "a signal's operator");
        return Signal.of(frame.word(index), op, frame.word(index + 2));
    }

    /** The most data in one frame: a whole number of elements of any type. */
    static int pieceBytes(Engine engine) {
        return engine.largestPayload() & -DataType.DOUBLE_COMPLEX.bytes();
    }
}
