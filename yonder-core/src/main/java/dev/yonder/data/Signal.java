package dev.yonder.data;

/**
 * An atomic update of a counter at the target, which takes effect after the data that it goes with. Whoever sees the
 * counter move sees that data.
 *
 * @param offset where the counter, an aligned {@code long}, lies in the target's part of the same window
 * @param op how the counter changes
 * @param operand the operator's right operand
 * @param deferred whether the signal is only packed on a network, to leave with what follows it
 */
public record Signal(long offset, Op op, long operand, boolean deferred) {
    /**
     * Checks the operator.
     *
     * @throws IllegalArgumentException if the operator is not defined on a {@code long}
     */
    public Signal {
        DataType.LONG.require(op);
    }

    /**
     * {@return a signal that adds to a counter}
     *
     * @param offset the counter's offset in bytes
     * @param amount what to add
     */
    public static Signal add(long offset, long amount) {
        return new Signal(offset, Op.SUM, amount, false);
    }

    /**
     * {@return a signal that overwrites a counter}
     *
     * @param offset the counter's offset in bytes
     * @param value its new value
     */
    public static Signal set(long offset, long value) {
        return new Signal(offset, Op.REPLACE, value, false);
    }

    /**
     * {@return this signal, deferred} It leaves with the next plain signal, flush or wait, or within 2 ms. So several
     * transfers to one rank, of which only the last has a plain signal, travel as one packet.
     */
    public Signal defer() {
        return new Signal(offset, op, operand, true);
    }
}
