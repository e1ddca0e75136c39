package dev.yonder;

import dev.yonder.data.Op;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code boolean[]} cannot be viewed as a memory segment, so calls on one work on a copy with one byte for each
 * element.
 */
final class BooleanArrays {
    /** So many elements are copied back in one hold of the engine lock. */
    private static final int STEP = 64 << 10;

    private final boolean[] data;
    private final int offset;
    private final byte[] bytes;
    private int copiedBack;

    private BooleanArrays(boolean[] data, int offset, int count) {
        this.data = data;
        this.offset = offset;
        this.bytes = toBytes(data, offset, count);
    }

    /** Makes a call on a copy of a range, and copies what it has written back. */
    static <R extends @Nullable Object> R fill(boolean[] data, int offset, int count, Function<byte[], R> call) {
        BooleanArrays range = new BooleanArrays(data, offset, count);
        R result = call.apply(range.bytes);
        range.copyBack(count);
        return result;
    }

    /** Like {@link #fill}, for a call with no result. */
    static void update(boolean[] data, int offset, int count, Consumer<byte[]> call) {
        BooleanArrays range = new BooleanArrays(data, offset, count);
        call.accept(range.bytes);
        range.copyBack(count);
    }

    /** Like {@link #fill}. The request is over when the range has been written. */
    static <R extends @Nullable Object> Request<R> fillAsync(
            boolean[] data, int offset, int count, Function<byte[], Request<R>> call) {
        BooleanArrays range = new BooleanArrays(data, offset, count);
        return call.apply(range.bytes).followedBy(() -> range.copyBack(STEP));
    }

    /** Tells whether elements are left. */
    private boolean copyBack(int most) {
        int end = copiedBack + Math.min(most, bytes.length - copiedBack);
        for (int i = copiedBack; i < end; i++) {
            data[offset + i] = bytes[i] != 0;
        }
        copiedBack = end;
        return end < bytes.length;
    }

    /** Refuses a sum, which would wrap around to false at 256 members. */
    static Op logical(Op op) {
        if (op == Op.SUM) {
            throw new IllegalArgumentException("booleans have no SUM; use OR, AND or XOR");
        }
        return op;
    }

    static byte[] toBytes(boolean[] data, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, data.length);
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) (data[offset + i] ? 1 : 0);
        }
        return bytes;
    }

    static byte[] toBytes(boolean[] data) {
        return toBytes(data, 0, data.length);
    }

    /** A null part stays null, so that the collective reports it with its rank. */
    static byte[][] toBytes(boolean[][] parts) {
        return Arrays.stream(parts)
                .map(part -> part == null ? null : toBytes(part))
                .toArray(byte[][]::new);
    }

    /** Only the root's parts count, and the others' may be null. */
    static byte @Nullable [][] rootsBytes(boolean isRoot, boolean @Nullable [][] parts) {
        return isRoot && parts != null ? toBytes(parts) : null;
    }

    static boolean[] of(byte[] bytes) {
        boolean[] data = new boolean[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            data[i] = bytes[i] != 0;
        }
        return data;
    }

    static boolean[][] ofEach(byte[][] parts) {
        return Arrays.stream(parts).map(BooleanArrays::of).toArray(boolean[][]::new);
    }
}
