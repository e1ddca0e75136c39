package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One atomic update of the runs of a layout. Short runs go a number at a time, and those that follow each other in a stripe share
 * one hold of its lock.
 */
public final class RunUpdates implements Layout.RunVisitor {
    /** A longer run is worth the set-up of a vector loop. */
    private static final long LONGEST_SHORT_RUN = 64;

    private static final long NO_STRIPE = -1;

    private final Atomics atomics;
    private final MemorySegment target;
    private final Op op;
    private final DataType type;
    private final boolean locksEach;
    private final Operand source = new Operand();
    private @Nullable Operand result;

    // Each is what a run's offset or position is added to.
    private long origin;
    private long sourceStart;
    private long resultStart;

    /** The first offset of the stripe whose lock is held. */
    private long held = NO_STRIPE;

    public RunUpdates(Atomics atomics, MemorySegment target, Op op, DataType type) {
        this.atomics = atomics;
        this.target = target;
        this.op = op;
        this.type = type;
        this.locksEach = atomics.alwaysLocks(type);
    }

    /** Does what {@link Atomics#getAccumulate} does, for a range of a layout's packed form. The result may be missing. */
    public void apply(
            Layout layout,
            long layoutOrigin,
            long position,
            long bytes,
            MemorySegment operands,
            long operandsOffset,
            @Nullable MemorySegment earlier,
            long earlierOffset) {
        ArgumentChecks.runs(target, layoutOrigin, layout, position, type);
        ArgumentChecks.source(op, type, operands, operandsOffset, bytes);
        if (earlier != null) {
            ArgumentChecks.result(op, operands, operandsOffset, earlier, earlierOffset, bytes);
            result = new Operand().set(earlier);
        }
        source.set(operands);
        origin = layoutOrigin;
        sourceStart = operandsOffset - position;
        resultStart = earlierOffset - position;
        try {
            layout.forEachRun(position, bytes, this);
        } finally {
            unlock();
        }
    }

    @Override
    public void visit(long offset, long position, long bytes) {
        try {
            if (bytes > LONGEST_SHORT_RUN || !Scalars.isScalar(type)) {
                updateRange(origin + offset, position, bytes);
                return;
            }
            for (long at = 0; at < bytes; at += type.bytes()) {
                long operand = op == Op.NO_OP ? 0 : read(sourceStart + position + at);
                long earlier = updateNumber(origin + offset + at, operand);
                if (result != null) {
                    write(result, resultStart + position + at, earlier);
                }
            }
        } catch (StripeBusyException busy) {
            throw busy.inRange(origin + offset, sourceStart + position);
        }
    }

    private void updateRange(long offset, long position, long bytes) {
        unlock();
        MemorySegment earlier = result == null ? null : result.segment();
        atomics.update(
                target,
                offset,
                op,
                type,
                source.segment(),
                sourceStart + position,
                earlier,
                resultStart + position,
                bytes);
    }

    private long updateNumber(long offset, long operand) {
        if (!locksEach) {
            return atomics.fetchAndOp(target, offset, op, type, operand);
        }
        long stripe = offset & -Stripes.STRIPE_BYTES;
        if (stripe != held) {
            unlock();
            atomics.stripes().lock(offset);
            held = stripe;
        }
        return StripedAtomics.fetchAndOpPlainly(target, offset, op, type, operand);
    }

    private void unlock() {
        long stripe = held;
        held = NO_STRIPE;
        if (stripe != NO_STRIPE) {
            atomics.stripes().unlock(stripe);
        }
    }

    private long read(long offset) {
        if (type.bytes() >= Integer.BYTES && source.isSteady(offset, type.bytes())) {
            return source.getBits(offset, type.bytes());
        }
        MemorySegment memory = source.segment();
        return Segments.isKnown(memory)
                ? Scalars.get(Segments.known(memory), offset, type)
                : Scalars.get(memory, offset, type);
    }

    private void write(Operand into, long offset, long bits) {
        if (type.bytes() >= Integer.BYTES && into.isSteady(offset, type.bytes())) {
            into.putBits(offset, type.bytes(), bits);
        } else {
            Scalars.set(into.segment(), offset, type, bits);
        }
    }
}
