package dev.yonder.internal.protocol.collective;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.reduce.Scalars;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.protocol.collective.ScalarPlan.Action;
import dev.yonder.internal.protocol.collective.ScalarPlan.Step;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A team's all-reduce of one word, which is also its barrier. One object serves every call and allocates nothing.
 *
 * <p>No rank can finish a call before all have entered it, so a peer is at most one call ahead. Two sets of slots, used in
 * turn, hold whatever can arrive, and the frames need no flow control. A frame is two words, so that it fits half a cache
 * line:
 *
 * <pre>
 *  bit 0           16            24     30     31  32          64
 *      +-----------+-------------+------+------+---+-----------+
 *      | signature | call number | slot | turn | 0 |  context  |   the low bits of signature and number
 *      +-----------+-------------+------+------+---+-----------+
 *      |                         value                         |
 *      +-------------------------------------------------------+
 * </pre>
 */
final class ScalarExchange extends Operation {
    static final int VALUE = FrameTable.COLLECTIVE + 2;

    /** What values that differ reduce to, when there is no operator. */
    static final long DIFFERENT = Long.MIN_VALUE;

    private static final int SIGNATURE_MASK = 0xFFFF;
    private static final int NUMBER_SHIFT = 16;
    private static final int CALL_MASK = 0xFF_FFFF;
    private static final int SLOT_SHIFT = 24;
    private static final int EMPTY = -1;

    private final Engine engine;
    private final int context;
    private final Sequence sequence;
    private final int[] arrivedCalls = new int[2 * ScalarPlan.SLOTS];
    private final long[] arrivedValues = new long[2 * ScalarPlan.SLOTS];
    private Step[] steps = {};
    private int firstSlot;
    private int next;
    private int call;
    private long value;
    private @Nullable Op op;
    private DataType type = DataType.LONG;

    ScalarExchange(Engine engine, Members members, Sequence sequence) {
        this.engine = engine;
        this.context = members.context();
        this.sequence = sequence;
        Arrays.fill(arrivedCalls, EMPTY);
        succeed();
    }

    /** Sets the steps, before the first call. */
    void follow(Step[] plan) {
        steps = plan;
    }

    /** Starts the next call, once the last is over. With no operator, the values are only compared. */
    void start(long callSignature, @Nullable Op callOp, DataType callType, long own) {
        sequence.number(this, callSignature);
        reset();
        firstSlot ^= ScalarPlan.SLOTS;
        next = 0;
        call = (((int) number << NUMBER_SHIFT) | ((int) callSignature & SIGNATURE_MASK)) & CALL_MASK;
        value = own;
        if (op != callOp || type != callType) { // Spares the collector's write barrier.
            op = callOp;
            type = callType;
        }
        sequence.watch(this);
        advance();
    }

    long value() {
        return value;
    }

    void arrive(Frame frame, int header) {
        int slot = header >> SLOT_SHIFT & 2 * ScalarPlan.SLOTS - 1;
        arrivedCalls[slot] = header & CALL_MASK;
        arrivedValues[slot] = frame.word(1);
        if (!isOver()) {
            advance();
        }
    }

    private void advance() {
        for (; next < steps.length; next++) {
            Step step = steps[next];
            int slot = firstSlot + step.slot();
            if (step.action() == Action.SEND) {
                send(engine.peer(step.peer()), header(slot));
            } else if (arrivedCalls[slot] == call) {
                takeArrived(step, slot);
            } else {
                if (arrivedCalls[slot] != EMPTY) {
                    mismatch(step.peer(), arrivedCalls[slot]);
                }
                return;
            }
        }
        sequence.exit(this);
        succeed();
    }

    private void takeArrived(Step step, int slot) {
        arrivedCalls[slot] = EMPTY;
        value = combine(step.action(), arrivedValues[slot]);
    }

    private long header(int slot) {
        return Frame.pair(context, slot << SLOT_SHIFT | call);
    }

    private void send(Peer peer, long header) {
        peer.force(Traffic.CONTROL, VALUE, 2, 0).word(header).word(value).end();
        peer.push();
    }

    private long combine(Action action, long other) {
        if (action == Action.ADOPT) {
            return other;
        }
        if (op == null) {
            return other == value ? value : DIFFERENT;
        }
        return action == Action.COMBINE_LEFT
                ? Scalars.combine(op, type, other, value)
                : Scalars.combine(op, type, value, other);
    }

    private void mismatch(int source, int otherCall) {
        long otherNumber = number + (byte) ((otherCall >> NUMBER_SHIFT) - (int) number);
        long otherSignature = otherCall & SIGNATURE_MASK;
        if (sequence.agrees(source, otherNumber, otherSignature, 0)) {
            sequence.passedOver(this, source, otherSignature);
        }
    }

    @Override
    void forEachAwaited(IntConsumer action) {
        if (!isOver() && next < steps.length) {
            action.accept(steps[next].peer());
        }
    }
}
