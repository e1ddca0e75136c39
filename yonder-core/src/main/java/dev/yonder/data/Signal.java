package dev.yonder.data;

/**
 * An atomic update of a counter at the target, which takes effect after the data that it goes with. Whoever sees the
 * counter move sees that data. The counter is an aligned {@code long} in the target's part of the same window. Immutable;
 * every method is local and does not wait.
 */
public final class Signal {
    private final long offset;
    private final Op op;
    private final long operand;
    private final boolean deferred;

    private Signal(long offset, Op op, long operand, boolean deferred) {
        this.offset = offset;
        this.op = op;
        this.operand = operand;
        this.deferred = deferred;
    }

    /**
     * {@return a signal that applies an operator to a counter}
     *
     * @param offset the counter's offset in bytes
     * @param op how the counter changes
     * @param operand the operator's right operand
     * @throws IllegalArgumentException if the operator is not defined on a {@code long}
     */
    public static Signal of(long offset, Op op, long operand) {
        DataType.LONG.require(op);
        return new Signal(offset, op, operand, false);
    }

    /**
     * {@return a signal that adds to a counter}
     *
     * @param offset the counter's offset in bytes
     * @param amount what to add
     */
    public static Signal add(long offset, long amount) {
        return of(offset, Op.SUM, amount);
    }

    /**
     * {@return a signal that overwrites a counter}
     *
     * @param offset the counter's offset in bytes
     * @param value its new value
     */
    public static Signal set(long offset, long value) {
        return of(offset, Op.REPLACE, value);
    }

    /**
     * {@return this signal, deferred} It leaves with the next plain signal, flush or wait, or within 2 ms. So several
     * transfers to one rank, of which only the last has a plain signal, travel as one packet.
     */
    public Signal deferred() {
        return new Signal(offset, op, operand, true);
    }

    /** {@return the counter's offset in bytes} */
    public long offset() {
        return offset;
    }

    /** {@return how the counter changes} */
    public Op op() {
        return op;
    }

    /** {@return the operator's right operand} */
    public long operand() {
        return operand;
    }

    /** {@return whether this signal is {@linkplain #deferred deferred}} */
    public boolean isDeferred() {
        return deferred;
    }

    /** Gives the operator, the operand and the offset. */
    @Override
    public String toString() {
        return (deferred ? "deferred " : "") + op + " " + operand + " at offset " + offset;
    }
}
