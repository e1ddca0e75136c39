package dev.yonder.contract.conformance;

import dev.yonder.data.Op;
import java.util.List;

/** The memory of all ranks as plain arrays, to which steps are applied one after another. */
final class Model {
    static final List<Op> OPERATORS =
            List.of(Op.SUM, Op.PRODUCT, Op.XOR, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.REPLACE, Op.NO_OP);

    private final long[][] parts;

    Model(int ranks, int words) {
        parts = new long[ranks][words];
    }

    static long combine(Op op, long left, long right) {
        return switch (op) {
            case SUM -> left + right;
            case PRODUCT -> left * right;
            case XOR -> left ^ right;
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            case AND -> left & right;
            case OR -> left | right;
            case REPLACE -> right;
            case NO_OP -> left;
            default -> throw new IllegalArgumentException("the model has no " + op);
        };
    }

    long[] part(int rank) {
        return parts[rank];
    }

    /** Applies an operator to the selected words, and gives their earlier values. */
    long[] apply(int rank, Selection selection, Op op, long[] operands) {
        long[] earlier = selection.pick(parts[rank]);
        parts[rank] = selection.combined(parts[rank], op, operands);
        return earlier;
    }
}
