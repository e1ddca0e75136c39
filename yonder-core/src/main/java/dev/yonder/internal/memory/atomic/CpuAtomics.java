package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The CPU's atomics on aligned ints and longs, all sequentially consistent. With a
 * constant operator that the CPU has, a call inlines to that one instruction. They are atomic with
 * an {@link Atomics} only where it {@link Atomics#takesCpuAtomics}.
 */
public final class CpuAtomics {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();

    private CpuAtomics() {}

    /** Applies the operator to a long and returns the earlier value. */
    public static long fetchAndOpLong(MemorySegment target, long offset, Op op, long operand) {
        if (op == Op.SUM) {
            return (long) LONG.getAndAdd(target, offset, operand);
        } else if (op == Op.REPLACE) {
            return (long) LONG.getAndSet(target, offset, operand);
        } else if (op == Op.NO_OP) {
            return (long) LONG.getVolatile(target, offset);
        } else if (op == Op.XOR) {
            return (long) LONG.getAndBitwiseXor(target, offset, operand);
        }
        return retryLong(target, offset, op, operand);
    }

    /** Stores the replacement if the long is as expected, and returns what was there. */
    public static long compareAndExchangeLong(MemorySegment target, long offset, long expected, long replacement) {
        return (long) LONG.compareAndExchange(target, offset, expected, replacement);
    }

    private static long retryLong(MemorySegment target, long offset, Op op, long operand) {
        long seen = (long) LONG.getVolatile(target, offset);
        while (true) {
            long next = Scalars.combine(op, DataType.LONG, seen, operand);
            long found = next == seen ? fencedLong(target, offset) : compareAndExchangeLong(target, offset, seen, next);
            if (found == seen) {
                return seen;
            }
            seen = found;
        }
    }

    /**
     * Stands in for an update that changes nothing, as most minima do. It orders the caller's earlier writes as that would, and
     * leaves the cache line shared.
     */
    private static long fencedLong(MemorySegment target, long offset) {
        VarHandle.fullFence();
        return (long) LONG.getVolatile(target, offset);
    }

    /** Applies the operator to an int and returns the earlier value. */
    public static int fetchAndOpInt(MemorySegment target, long offset, Op op, int operand) {
        if (op == Op.SUM) {
            return (int) INT.getAndAdd(target, offset, operand);
        } else if (op == Op.REPLACE) {
            return (int) INT.getAndSet(target, offset, operand);
        } else if (op == Op.NO_OP) {
            return (int) INT.getVolatile(target, offset);
        } else if (op == Op.XOR) {
            return (int) INT.getAndBitwiseXor(target, offset, operand);
        }
        return retryInt(target, offset, op, operand);
    }

    /** Stores the replacement if the int is as expected, and returns what was there. */
    public static int compareAndExchangeInt(MemorySegment target, long offset, int expected, int replacement) {
        return (int) INT.compareAndExchange(target, offset, expected, replacement);
    }

    private static int retryInt(MemorySegment target, long offset, Op op, int operand) {
        int seen = (int) INT.getVolatile(target, offset);
        while (true) {
            int next = (int) Scalars.combine(op, DataType.INT, seen, operand);
            int found = next == seen ? fencedInt(target, offset) : compareAndExchangeInt(target, offset, seen, next);
            if (found == seen) {
                return seen;
            }
            seen = found;
        }
    }

    private static int fencedInt(MemorySegment target, long offset) {
        VarHandle.fullFence();
        return (int) INT.getVolatile(target, offset);
    }
}
