package dev.yonder.array;

import dev.yonder.Team;
import dev.yonder.WindowOptions;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/** A {@link GlobalArray} of {@code long} elements. Only the making of one, and its fence, are collective. */
public final class GlobalLongArray extends GlobalArray {
    private GlobalLongArray(Team team, Distribution distribution, WindowOptions options) {
        super(team, distribution, DataType.LONG, options);
    }

    /** Makes an array of zeros in blocks of near-equal length. Collective; waits. Every member gives the same length. */
    public static GlobalLongArray allocate(Team team, long length) {
        return allocate(team, length, WindowOptions.defaults());
    }

    /** Like {@link #allocate(Team, long)}, with options for the window that holds it. */
    public static GlobalLongArray allocate(Team team, long length, WindowOptions options) {
        return new GlobalLongArray(team, even(team, length, DataType.LONG), options);
    }

    /** Makes an array of zeros in which each member gives the length of its own block. Collective; waits. */
    public static GlobalLongArray allocateBlocks(Team team, long ownLength) {
        return allocateBlocks(team, ownLength, WindowOptions.defaults());
    }

    /** Like {@link #allocateBlocks(Team, long)}, with options for the window that holds it. */
    public static GlobalLongArray allocateBlocks(Team team, long ownLength, WindowOptions options) {
        return new GlobalLongArray(team, uneven(team, ownLength, DataType.LONG), options);
    }

    /** Reads an element, and waits for it. */
    public long get(long index) {
        int owner = ownerOf(index);
        return window.getLong(owner, offset(owner, index));
    }

    /** Writes an element. */
    public void put(long index, long value) {
        int owner = ownerOf(index);
        window.putLong(owner, offset(owner, index), value);
    }

    /** Combines a value into an element, atomically. */
    public void accumulate(long index, Op op, long operand) {
        int owner = ownerOf(index);
        window.accumulateLong(owner, offset(owner, index), op, operand);
    }

    /** Combines a value into an element, atomically, and waits for what was there before. */
    public long fetchAndOp(long index, Op op, long operand) {
        int owner = ownerOf(index);
        return window.fetchAndOpLong(owner, offset(owner, index), op, operand);
    }

    /** Replaces an element if it has the expected bits, atomically, and waits for what was there before. */
    public long compareAndExchange(long index, long expected, long replacement) {
        int owner = ownerOf(index);
        return window.compareAndExchangeLong(owner, offset(owner, index), expected, replacement);
    }

    /** Fills an array with the elements from an index on, and waits for them. */
    public void get(long index, long[] destination) {
        get(index, MemorySegment.ofArray(destination));
    }

    /** Writes an array to the elements from an index on. */
    public void put(long index, long[] source) {
        put(index, MemorySegment.ofArray(source));
    }

    /** Combines an array into the elements from an index on, each atomically. */
    public void accumulate(long index, Op op, long[] source) {
        accumulate(index, op, MemorySegment.ofArray(source));
    }

    /** Reads the listed elements, many at a time, and waits for them. */
    public long[] gather(long[] indices) {
        long[] values = new long[indices.length];
        gather(indices, MemorySegment.ofArray(values), i -> values[i] = get(indices[i]));
        return values;
    }

    /** Writes one value to each listed element. One that is listed twice gets either value. */
    public void scatter(long[] indices, long[] values) {
        scatter(indices, values.length, i -> put(indices[i], values[i]));
    }

    /** Combines one value into each listed element, atomically and in the list's order. */
    public void scatter(long[] indices, Op op, long[] operands) {
        scatter(indices, op, operands.length, i -> accumulate(indices[i], op, operands[i]));
    }
}
