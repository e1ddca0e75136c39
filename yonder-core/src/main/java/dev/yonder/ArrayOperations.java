// Written by scripts/ArrayOverloads.java. Change that file, and run it.
package dev.yonder;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Team}'s calls on primitive arrays. The rules are those of the team's calls of the same names.
 *
 * {@snippet :
 * double[] forces = {job.rank(), 1};
 * job.allReduce(Op.SUM, forces);
 * int[] all = job.allGather(new int[job.rank()]);
 * }
 *
 * <p>Offsets and counts are in elements, and a range outside its array throws {@link IndexOutOfBoundsException}
 * before anything is sent. A plain call has finished with its arrays when it returns. A call that ends in {@code Async}
 * never waits, and borrows them until its request is over. The calls that return an array exchange the lengths
 * themselves, so these may differ; every member uses that form. A {@code char} is reduced as an unsigned number. A
 * {@code boolean[]} travels as a copy of one byte an element.
 *
 * <p>Where a call has a source and a destination, {@code count} is the length of one member's block. With {@code counts},
 * the blocks follow each other from the start of their arrays, which may be longer. An array that only the
 * root uses may be null on the others.
 */
public abstract sealed class ArrayOperations extends ValueOperations permits Team {
    ArrayOperations() {}

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, byte[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, short[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, char[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, int[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, long[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, float[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, double[] data) {
        team().send(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits as a send of a segment does. */
    public final void send(int rank, int tag, boolean[] data) {
        send(rank, tag, BooleanArrays.toBytes(data, 0, data.length));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, byte[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, short[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, char[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, int[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, long[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, float[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, double[] data, int offset, int count) {
        team().send(rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Sends a range, and waits as a send of a segment does. */
    public final void send(int rank, int tag, boolean[] data, int offset, int count) {
        send(rank, tag, BooleanArrays.toBytes(data, offset, count));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, byte[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, short[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, char[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, int[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, long[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, float[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, double[] data) {
        team().sendSynchronous(rank, tag, MemorySegment.ofArray(data));
    }

    /** Sends an array, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, boolean[] data) {
        sendSynchronous(rank, tag, BooleanArrays.toBytes(data, 0, data.length));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, byte[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, short[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, char[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, int[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, long[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, float[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, double[] data, int offset, int count) {
        team().sendSynchronous(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Sends a range, and waits until a receive has taken it. */
    public final void sendSynchronous(int rank, int tag, boolean[] data, int offset, int count) {
        sendSynchronous(rank, tag, BooleanArrays.toBytes(data, offset, count));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, byte[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, short[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, char[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, int[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, long[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, float[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, double[] data) {
        return team().receive(rank, tag, MemorySegment.ofArray(data));
    }

    /** Waits for a message, and puts it in the start of an array. */
    public final Received receive(int rank, int tag, boolean[] data) {
        return BooleanArrays.fill(data, 0, data.length, bytes -> receive(rank, tag, bytes));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, byte[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, short[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, char[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, int[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, long[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, float[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, double[] data, int offset, int count) {
        return team().receive(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Waits for a message, and puts it in the start of a range. */
    public final Received receive(int rank, int tag, boolean[] data, int offset, int count) {
        return BooleanArrays.fill(data, offset, count, bytes -> receive(rank, tag, bytes));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, byte[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, short[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, char[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, int[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, long[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, float[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, double[] data) {
        return team().sendAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, boolean[] data) {
        return sendAsync(rank, tag, BooleanArrays.toBytes(data, 0, data.length));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, byte[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, short[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, char[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, int[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, long[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, float[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, double[] data, int offset, int count) {
        return team().sendAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Starts a send of a range. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, boolean[] data, int offset, int count) {
        return sendAsync(rank, tag, BooleanArrays.toBytes(data, offset, count));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, byte[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, short[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, char[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, int[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, long[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, float[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, double[] data) {
        return team().sendSynchronousAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a send of an array, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, boolean[] data) {
        return sendSynchronousAsync(rank, tag, BooleanArrays.toBytes(data, 0, data.length));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, byte[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, short[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, char[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, int[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, long[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, float[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, double[] data, int offset, int count) {
        return team().sendSynchronousAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Starts a send of a range, which is over when a receive has taken it. */
    public final Request<@Nullable Void> sendSynchronousAsync(
            int rank, int tag, boolean[] data, int offset, int count) {
        return sendSynchronousAsync(rank, tag, BooleanArrays.toBytes(data, offset, count));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, byte[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, short[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, char[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, int[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, long[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, float[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, double[] data) {
        return team().receiveAsync(rank, tag, MemorySegment.ofArray(data));
    }

    /** Starts a receive into an array. */
    public final Request<Received> receiveAsync(int rank, int tag, boolean[] data) {
        return BooleanArrays.fillAsync(data, 0, data.length, bytes -> receiveAsync(rank, tag, bytes));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, byte[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, short[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, char[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, int[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, long[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, float[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, double[] data, int offset, int count) {
        return team().receiveAsync(
                        rank, tag, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Starts a receive into a range. */
    public final Request<Received> receiveAsync(int rank, int tag, boolean[] data, int offset, int count) {
        return BooleanArrays.fillAsync(data, offset, count, bytes -> receiveAsync(rank, tag, bytes));
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, byte[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, short[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, char[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, int[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, long[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, float[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, double[] data, Duration timeout) {
        return team().receive(rank, tag, MemorySegment.ofArray(data), timeout);
    }

    /** Receives into an array, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, boolean[] data, Duration timeout) {
        return BooleanArrays.fill(data, 0, data.length, bytes -> receive(rank, tag, bytes, timeout));
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, byte[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, short[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, char[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, int[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, long[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, float[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, double[] data, int offset, int count, Duration timeout) {
        return team().receive(
                        rank,
                        tag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count),
                        timeout);
    }

    /** Receives into a range, with a time limit for the message to turn up. */
    public final Received receive(int rank, int tag, boolean[] data, int offset, int count, Duration timeout) {
        return BooleanArrays.fill(data, offset, count, bytes -> receive(rank, tag, bytes, timeout));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, byte[] data, int source, int receiveTag, byte[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, short[] data, int source, int receiveTag, short[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, char[] data, int source, int receiveTag, char[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(int target, int sendTag, int[] data, int source, int receiveTag, int[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, long[] data, int source, int receiveTag, long[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, float[] data, int source, int receiveTag, float[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, double[] data, int source, int receiveTag, double[] into) {
        return team().sendAndReceive(
                        target, sendTag, MemorySegment.ofArray(data), source, receiveTag, MemorySegment.ofArray(into));
    }

    /** Sends one array and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target, int sendTag, boolean[] data, int source, int receiveTag, boolean[] into) {
        return BooleanArrays.fill(
                into,
                0,
                into.length,
                bytes -> sendAndReceive(
                        target, sendTag, BooleanArrays.toBytes(data, 0, data.length), source, receiveTag, bytes));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            byte[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            byte[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.BYTE, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            short[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            short[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.SHORT, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            char[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            char[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.SHORT, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            int[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            int[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.INT, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            long[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            long[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.LONG, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            float[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            float[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.FLOAT, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            double[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            double[] into,
            int intoOffset,
            int intoCount) {
        return team().sendAndReceive(
                        target,
                        sendTag,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count),
                        source,
                        receiveTag,
                        ArrayArguments.range(MemorySegment.ofArray(into), DataType.DOUBLE, intoOffset, intoCount));
    }

    /** Sends one range and receives into another at once, and waits for both. */
    public final Received sendAndReceive(
            int target,
            int sendTag,
            boolean[] data,
            int offset,
            int count,
            int source,
            int receiveTag,
            boolean[] into,
            int intoOffset,
            int intoCount) {
        return BooleanArrays.fill(
                into,
                intoOffset,
                intoCount,
                bytes -> sendAndReceive(
                        target, sendTag, BooleanArrays.toBytes(data, offset, count), source, receiveTag, bytes));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, byte[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, short[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, char[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, int[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, long[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, float[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, double[] data) {
        team().broadcast(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; waits. */
    public final void broadcast(int root, boolean[] data) {
        BooleanArrays.update(data, 0, data.length, bytes -> broadcast(root, bytes));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, byte[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, short[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, char[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, int[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, long[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, float[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, double[] data, int offset, int count) {
        team().broadcast(root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; waits. */
    public final void broadcast(int root, boolean[] data, int offset, int count) {
        BooleanArrays.update(data, offset, count, bytes -> broadcast(root, bytes));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, byte[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, short[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, char[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, int[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, long[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, float[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, double[] data) {
        return team().broadcastAsync(root, MemorySegment.ofArray(data));
    }

    /** Copies an array from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, boolean[] data) {
        return BooleanArrays.fillAsync(data, 0, data.length, bytes -> broadcastAsync(root, bytes));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, byte[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, short[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, char[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, int[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, long[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, float[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, double[] data, int offset, int count) {
        return team().broadcastAsync(
                        root, ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count));
    }

    /** Copies a range from the root to every other member. Collective; never waits. */
    public final Request<@Nullable Void> broadcastAsync(int root, boolean[] data, int offset, int count) {
        return BooleanArrays.fillAsync(data, offset, count, bytes -> broadcastAsync(root, bytes));
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().reduce(root, team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, boolean[] data) {
        BooleanArrays.update(data, 0, data.length, bytes -> reduce(root, BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        team().reduce(root, team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().reduce(root, team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().reduce(root, team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        team().reduce(root, team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        team().reduce(root, team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        team().reduce(root, team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        team().reduce(root, team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; waits. */
    public final void reduce(int root, Op op, boolean[] data, int offset, int count) {
        BooleanArrays.update(data, offset, count, bytes -> reduce(root, BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().reduceAsync(root, team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, boolean[] data) {
        return BooleanArrays.fillAsync(
                data, 0, data.length, bytes -> reduceAsync(root, BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        return team().reduceAsync(root, team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().reduceAsync(root, team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().reduceAsync(root, team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        return team().reduceAsync(root, team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        return team().reduceAsync(root, team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        return team().reduceAsync(root, team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        return team().reduceAsync(root, team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of each member into the root's. Collective; never waits. */
    public final Request<@Nullable Void> reduceAsync(int root, Op op, boolean[] data, int offset, int count) {
        return BooleanArrays.fillAsync(
                data, offset, count, bytes -> reduceAsync(root, BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().allReduce(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, boolean[] data) {
        BooleanArrays.update(data, 0, data.length, bytes -> allReduce(BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        team().allReduce(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().allReduce(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().allReduce(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        team().allReduce(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        team().allReduce(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        team().allReduce(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        team().allReduce(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; waits. */
    public final void allReduce(Op op, boolean[] data, int offset, int count) {
        BooleanArrays.update(data, offset, count, bytes -> allReduce(BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().allReduceAsync(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, boolean[] data) {
        return BooleanArrays.fillAsync(data, 0, data.length, bytes -> allReduceAsync(BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        return team().allReduceAsync(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().allReduceAsync(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().allReduceAsync(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        return team().allReduceAsync(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        return team().allReduceAsync(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        return team().allReduceAsync(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        return team().allReduceAsync(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of each member, in place on all. Collective; never waits. */
    public final Request<@Nullable Void> allReduceAsync(Op op, boolean[] data, int offset, int count) {
        return BooleanArrays.fillAsync(data, offset, count, bytes -> allReduceAsync(BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().scan(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, boolean[] data) {
        BooleanArrays.update(data, 0, data.length, bytes -> scan(BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        team().scan(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().scan(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().scan(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        team().scan(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        team().scan(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        team().scan(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        team().scan(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; waits. */
    public final void scan(Op op, boolean[] data, int offset, int count) {
        BooleanArrays.update(data, offset, count, bytes -> scan(BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().scanAsync(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, boolean[] data) {
        return BooleanArrays.fillAsync(data, 0, data.length, bytes -> scanAsync(BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        return team().scanAsync(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().scanAsync(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().scanAsync(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        return team().scanAsync(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        return team().scanAsync(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        return team().scanAsync(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        return team().scanAsync(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of the ranks up to this one, in place. Collective; never waits. */
    public final Request<@Nullable Void> scanAsync(Op op, boolean[] data, int offset, int count) {
        return BooleanArrays.fillAsync(data, offset, count, bytes -> scanAsync(BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        team().exclusiveScan(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, boolean[] data) {
        BooleanArrays.update(data, 0, data.length, bytes -> exclusiveScan(BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        team().exclusiveScan(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().exclusiveScan(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        team().exclusiveScan(team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        team().exclusiveScan(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        team().exclusiveScan(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        team().exclusiveScan(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        team().exclusiveScan(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; waits. */
    public final void exclusiveScan(Op op, boolean[] data, int offset, int count) {
        BooleanArrays.update(data, offset, count, bytes -> exclusiveScan(BooleanArrays.logical(op), bytes));
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, byte[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, short[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, char[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, int[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, long[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, float[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, double[] data) {
        MemorySegment memory = MemorySegment.ofArray(data);
        return team().exclusiveScanAsync(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines an array of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, boolean[] data) {
        return BooleanArrays.fillAsync(
                data, 0, data.length, bytes -> exclusiveScanAsync(BooleanArrays.logical(op), bytes));
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, byte[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count);
        return team().exclusiveScanAsync(team().predefined(op, DataType.BYTE), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, short[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().exclusiveScanAsync(team().predefined(op, DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, char[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count);
        return team().exclusiveScanAsync(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, int[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count);
        return team().exclusiveScanAsync(team().predefined(op, DataType.INT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, long[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count);
        return team().exclusiveScanAsync(team().predefined(op, DataType.LONG), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, float[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count);
        return team().exclusiveScanAsync(team().predefined(op, DataType.FLOAT), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, double[] data, int offset, int count) {
        MemorySegment memory = ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count);
        return team().exclusiveScanAsync(team().predefined(op, DataType.DOUBLE), memory, memory);
    }

    /** Combines a range of the ranks below this one, in place; rank 0's stays. Collective; never waits. */
    public final Request<@Nullable Void> exclusiveScanAsync(Op op, boolean[] data, int offset, int count) {
        return BooleanArrays.fillAsync(
                data, offset, count, bytes -> exclusiveScanAsync(BooleanArrays.logical(op), bytes));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, byte[] source, byte[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.BYTE),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, short[] source, short[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.SHORT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, char[] source, char[] destination) {
        team().reduceScatter(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, int[] source, int[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.INT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, long[] source, long[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.LONG),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, float[] source, float[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.FLOAT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, double[] source, double[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.DOUBLE),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; waits. */
    public final void reduceScatter(Op op, boolean[] source, boolean[] destination) {
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> reduceScatter(
                        BooleanArrays.logical(op), BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, byte[] source, int sourceOffset, byte[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(op, DataType.BYTE),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.BYTE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.BYTE, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, short[] source, int sourceOffset, short[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(op, DataType.SHORT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, char[] source, int sourceOffset, char[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, int[] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(op, DataType.INT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.INT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.INT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, long[] source, int sourceOffset, long[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(op, DataType.LONG),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.LONG,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.LONG, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, float[] source, int sourceOffset, float[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(op, DataType.FLOAT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.FLOAT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.FLOAT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, double[] source, int sourceOffset, double[] destination, int destinationOffset, int count) {
        team().reduceScatter(
                        team().predefined(op, DataType.DOUBLE),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.DOUBLE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.DOUBLE, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; waits. */
    public final void reduceScatter(
            Op op, boolean[] source, int sourceOffset, boolean[] destination, int destinationOffset, int count) {
        BooleanArrays.update(
                destination,
                destinationOffset,
                count,
                bytes -> reduceScatter(
                        BooleanArrays.logical(op),
                        BooleanArrays.toBytes(source, sourceOffset, ArrayArguments.blocks(team(), count)),
                        bytes));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, byte[] source, byte[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.BYTE),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, short[] source, short[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.SHORT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, char[] source, char[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, int[] source, int[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.INT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, long[] source, long[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.LONG),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, float[] source, float[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.FLOAT),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, double[] source, double[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.DOUBLE),
                        MemorySegment.ofArray(source),
                        MemorySegment.ofArray(destination));
    }

    /** Combines sources of one block a member, and gives each its block. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, boolean[] source, boolean[] destination) {
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> reduceScatterAsync(
                        BooleanArrays.logical(op), BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, byte[] source, int sourceOffset, byte[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.BYTE),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.BYTE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.BYTE, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, short[] source, int sourceOffset, short[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.SHORT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, char[] source, int sourceOffset, char[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, int[] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.INT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.INT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.INT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, long[] source, int sourceOffset, long[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.LONG),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.LONG,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.LONG, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, float[] source, int sourceOffset, float[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.FLOAT),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.FLOAT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.FLOAT, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, double[] source, int sourceOffset, double[] destination, int destinationOffset, int count) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.DOUBLE),
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.DOUBLE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.DOUBLE, destinationOffset, count));
    }

    /** Combines sources of one block a member, and gives each its block. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, boolean[] source, int sourceOffset, boolean[] destination, int destinationOffset, int count) {
        return BooleanArrays.fillAsync(
                destination,
                destinationOffset,
                count,
                bytes -> reduceScatterAsync(
                        BooleanArrays.logical(op),
                        BooleanArrays.toBytes(source, sourceOffset, ArrayArguments.blocks(team(), count)),
                        bytes));
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, byte[] source, byte @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, short[] source, short @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, char[] source, char @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, int[] source, int @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, long[] source, long @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, float[] source, float @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, double[] source, double @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; waits. */
    public final void gather(int root, boolean[] source, boolean @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        BooleanArrays.update(
                isRoot ? ArrayArguments.roots(destination) : new boolean[0],
                0,
                isRoot ? ArrayArguments.roots(destination).length : 0,
                bytes -> gather(root, BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            byte[] source,
            int sourceOffset,
            byte @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.BYTE, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.BYTE,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            short[] source,
            int sourceOffset,
            short @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.SHORT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            char[] source,
            int sourceOffset,
            char @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.SHORT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root, int[] source, int sourceOffset, int @Nullable [] destination, int destinationOffset, int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.INT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.INT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            long[] source,
            int sourceOffset,
            long @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.LONG, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.LONG,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            float[] source,
            int sourceOffset,
            float @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.FLOAT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.FLOAT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            double[] source,
            int sourceOffset,
            double @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.DOUBLE, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.DOUBLE,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; waits. */
    public final void gather(
            int root,
            boolean[] source,
            int sourceOffset,
            boolean @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        BooleanArrays.update(
                isRoot ? ArrayArguments.roots(destination) : new boolean[0],
                isRoot ? destinationOffset : 0,
                isRoot ? ArrayArguments.blocks(team(), count) : 0,
                bytes -> gather(root, BooleanArrays.toBytes(source, sourceOffset, count), bytes));
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, byte[] source, byte @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, short[] source, short @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, char[] source, char @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, int[] source, int @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, long[] source, long @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, float[] source, float @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, double[] source, double @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        MemorySegment.ofArray(source),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(int root, boolean[] source, boolean @Nullable [] destination) {
        boolean isRoot = team().rank() == root;
        return BooleanArrays.fillAsync(
                isRoot ? ArrayArguments.roots(destination) : new boolean[0],
                0,
                isRoot ? ArrayArguments.roots(destination).length : 0,
                bytes -> gatherAsync(root, BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            byte[] source,
            int sourceOffset,
            byte @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.BYTE, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.BYTE,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            short[] source,
            int sourceOffset,
            short @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.SHORT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            char[] source,
            int sourceOffset,
            char @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.SHORT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, int[] source, int sourceOffset, int @Nullable [] destination, int destinationOffset, int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.INT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.INT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            long[] source,
            int sourceOffset,
            long @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.LONG, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.LONG,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            float[] source,
            int sourceOffset,
            float @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.FLOAT, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.FLOAT,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            double[] source,
            int sourceOffset,
            double @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.DOUBLE, sourceOffset, count),
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(destination)),
                                        DataType.DOUBLE,
                                        destinationOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL);
    }

    /** Joins sources of one length in the root's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root,
            boolean[] source,
            int sourceOffset,
            boolean @Nullable [] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return BooleanArrays.fillAsync(
                isRoot ? ArrayArguments.roots(destination) : new boolean[0],
                isRoot ? destinationOffset : 0,
                isRoot ? ArrayArguments.blocks(team(), count) : 0,
                bytes -> gatherAsync(root, BooleanArrays.toBytes(source, sourceOffset, count), bytes));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(byte[] source, byte[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(short[] source, short[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(char[] source, char[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(int[] source, int[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(long[] source, long[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(float[] source, float[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(double[] source, double[] destination) {
        team().allGather(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; waits. */
    public final void allGather(boolean[] source, boolean[] destination) {
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> allGather(BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(byte[] source, int sourceOffset, byte[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.BYTE, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.BYTE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(
            short[] source, int sourceOffset, short[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(char[] source, int sourceOffset, char[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(int[] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.INT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.INT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(long[] source, int sourceOffset, long[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.LONG, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.LONG,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(
            float[] source, int sourceOffset, float[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.FLOAT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.FLOAT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(
            double[] source, int sourceOffset, double[] destination, int destinationOffset, int count) {
        team().allGather(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.DOUBLE, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.DOUBLE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; waits. */
    public final void allGather(
            boolean[] source, int sourceOffset, boolean[] destination, int destinationOffset, int count) {
        BooleanArrays.update(
                destination,
                destinationOffset,
                ArrayArguments.blocks(team(), count),
                bytes -> allGather(BooleanArrays.toBytes(source, sourceOffset, count), bytes));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(byte[] source, byte[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(short[] source, short[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(char[] source, char[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(int[] source, int[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(long[] source, long[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(float[] source, float[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(double[] source, double[] destination) {
        return team().allGatherAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Joins sources of one length in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(boolean[] source, boolean[] destination) {
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> allGatherAsync(BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            byte[] source, int sourceOffset, byte[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.BYTE, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.BYTE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            short[] source, int sourceOffset, short[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            char[] source, int sourceOffset, char[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.SHORT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            int[] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.INT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.INT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            long[] source, int sourceOffset, long[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.LONG, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.LONG,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            float[] source, int sourceOffset, float[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.FLOAT, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.FLOAT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            double[] source, int sourceOffset, double[] destination, int destinationOffset, int count) {
        return team().allGatherAsync(
                        ArrayArguments.range(MemorySegment.ofArray(source), DataType.DOUBLE, sourceOffset, count),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.DOUBLE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Joins sources of one length in every destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(
            boolean[] source, int sourceOffset, boolean[] destination, int destinationOffset, int count) {
        return BooleanArrays.fillAsync(
                destination,
                destinationOffset,
                ArrayArguments.blocks(team(), count),
                bytes -> allGatherAsync(BooleanArrays.toBytes(source, sourceOffset, count), bytes));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, byte @Nullable [] source, byte[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, short @Nullable [] source, short[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, char @Nullable [] source, char[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, int @Nullable [] source, int[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, long @Nullable [] source, long[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, float @Nullable [] source, float[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, double @Nullable [] source, double[] destination) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; waits. */
    public final void scatter(int root, boolean @Nullable [] source, boolean[] destination) {
        boolean isRoot = team().rank() == root;
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> scatter(
                        root,
                        BooleanArrays.toBytes(
                                isRoot ? ArrayArguments.roots(source) : new boolean[0],
                                0,
                                isRoot ? ArrayArguments.roots(source).length : 0),
                        bytes));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            byte @Nullable [] source,
            int sourceOffset,
            byte[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.BYTE,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.BYTE, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            short @Nullable [] source,
            int sourceOffset,
            short[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.SHORT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            char @Nullable [] source,
            int sourceOffset,
            char[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.SHORT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root, int @Nullable [] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.INT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.INT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            long @Nullable [] source,
            int sourceOffset,
            long[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.LONG,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.LONG, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            float @Nullable [] source,
            int sourceOffset,
            float[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.FLOAT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.FLOAT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            double @Nullable [] source,
            int sourceOffset,
            double[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.DOUBLE,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.DOUBLE, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; waits. */
    public final void scatter(
            int root,
            boolean @Nullable [] source,
            int sourceOffset,
            boolean[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        BooleanArrays.update(
                destination,
                destinationOffset,
                count,
                bytes -> scatter(
                        root,
                        BooleanArrays.toBytes(
                                isRoot ? ArrayArguments.roots(source) : new boolean[0],
                                isRoot ? sourceOffset : 0,
                                isRoot ? ArrayArguments.blocks(team(), count) : 0),
                        bytes));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, byte @Nullable [] source, byte[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, short @Nullable [] source, short[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, char @Nullable [] source, char[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, int @Nullable [] source, int[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, long @Nullable [] source, long[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, float @Nullable [] source, float[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, double @Nullable [] source, double[] destination) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        MemorySegment.ofArray(destination));
    }

    /** Gives each member an equal block of the root's source. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(int root, boolean @Nullable [] source, boolean[] destination) {
        boolean isRoot = team().rank() == root;
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> scatterAsync(
                        root,
                        BooleanArrays.toBytes(
                                isRoot ? ArrayArguments.roots(source) : new boolean[0],
                                0,
                                isRoot ? ArrayArguments.roots(source).length : 0),
                        bytes));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            byte @Nullable [] source,
            int sourceOffset,
            byte[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.BYTE,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.BYTE, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            short @Nullable [] source,
            int sourceOffset,
            short[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.SHORT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            char @Nullable [] source,
            int sourceOffset,
            char[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.SHORT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.SHORT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, int @Nullable [] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.INT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.INT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            long @Nullable [] source,
            int sourceOffset,
            long[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.LONG,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.LONG, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            float @Nullable [] source,
            int sourceOffset,
            float[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.FLOAT,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.FLOAT, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            double @Nullable [] source,
            int sourceOffset,
            double[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot
                                ? ArrayArguments.range(
                                        MemorySegment.ofArray(ArrayArguments.roots(source)),
                                        DataType.DOUBLE,
                                        sourceOffset,
                                        ArrayArguments.blocks(team(), count))
                                : MemorySegment.NULL,
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination), DataType.DOUBLE, destinationOffset, count));
    }

    /** Gives each member an equal block of the root's source. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root,
            boolean @Nullable [] source,
            int sourceOffset,
            boolean[] destination,
            int destinationOffset,
            int count) {
        boolean isRoot = team().rank() == root;
        return BooleanArrays.fillAsync(
                destination,
                destinationOffset,
                count,
                bytes -> scatterAsync(
                        root,
                        BooleanArrays.toBytes(
                                isRoot ? ArrayArguments.roots(source) : new boolean[0],
                                isRoot ? sourceOffset : 0,
                                isRoot ? ArrayArguments.blocks(team(), count) : 0),
                        bytes));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(byte[] source, byte[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(short[] source, short[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(char[] source, char[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(int[] source, int[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(long[] source, long[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(float[] source, float[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(double[] source, double[] destination) {
        team().allToAll(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; waits. */
    public final void allToAll(boolean[] source, boolean[] destination) {
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> allToAll(BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(byte[] source, int sourceOffset, byte[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.BYTE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.BYTE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(
            short[] source, int sourceOffset, short[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(char[] source, int sourceOffset, char[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(int[] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.INT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.INT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(long[] source, int sourceOffset, long[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.LONG,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.LONG,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(
            float[] source, int sourceOffset, float[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.FLOAT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.FLOAT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(
            double[] source, int sourceOffset, double[] destination, int destinationOffset, int count) {
        team().allToAll(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.DOUBLE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.DOUBLE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; waits. */
    public final void allToAll(
            boolean[] source, int sourceOffset, boolean[] destination, int destinationOffset, int count) {
        BooleanArrays.update(
                destination,
                destinationOffset,
                ArrayArguments.blocks(team(), count),
                bytes -> allToAll(
                        BooleanArrays.toBytes(source, sourceOffset, ArrayArguments.blocks(team(), count)), bytes));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(byte[] source, byte[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(short[] source, short[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(char[] source, char[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(int[] source, int[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(long[] source, long[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(float[] source, float[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(double[] source, double[] destination) {
        return team().allToAllAsync(MemorySegment.ofArray(source), MemorySegment.ofArray(destination));
    }

    /** Copies block j of member i's source to block i of member j's destination. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(boolean[] source, boolean[] destination) {
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> allToAllAsync(BooleanArrays.toBytes(source, 0, source.length), bytes));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            byte[] source, int sourceOffset, byte[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.BYTE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.BYTE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            short[] source, int sourceOffset, short[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            char[] source, int sourceOffset, char[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            int[] source, int sourceOffset, int[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.INT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.INT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            long[] source, int sourceOffset, long[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.LONG,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.LONG,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            float[] source, int sourceOffset, float[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.FLOAT,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.FLOAT,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            double[] source, int sourceOffset, double[] destination, int destinationOffset, int count) {
        return team().allToAllAsync(
                        ArrayArguments.range(
                                MemorySegment.ofArray(source),
                                DataType.DOUBLE,
                                sourceOffset,
                                ArrayArguments.blocks(team(), count)),
                        ArrayArguments.range(
                                MemorySegment.ofArray(destination),
                                DataType.DOUBLE,
                                destinationOffset,
                                ArrayArguments.blocks(team(), count)));
    }

    /** Copies block j of member i's source to block i of member j's destination. A block has {@code count} elements. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            boolean[] source, int sourceOffset, boolean[] destination, int destinationOffset, int count) {
        return BooleanArrays.fillAsync(
                destination,
                destinationOffset,
                ArrayArguments.blocks(team(), count),
                bytes -> allToAllAsync(
                        BooleanArrays.toBytes(source, sourceOffset, ArrayArguments.blocks(team(), count)), bytes));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(byte[] source, int[] sourceCounts, byte[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.BYTE, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.BYTE, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(short[] source, int[] sourceCounts, short[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(char[] source, int[] sourceCounts, char[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(int[] source, int[] sourceCounts, int[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.INT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.INT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(long[] source, int[] sourceCounts, long[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.LONG, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.LONG, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(float[] source, int[] sourceCounts, float[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.FLOAT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.FLOAT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(double[] source, int[] sourceCounts, double[] destination, int[] destinationCounts) {
        team().allToAll(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.DOUBLE, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.DOUBLE, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; waits. */
    public final void allToAll(boolean[] source, int[] sourceCounts, boolean[] destination, int[] destinationCounts) {
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> allToAll(
                        BooleanArrays.toBytes(source, 0, source.length), sourceCounts, bytes, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            byte[] source, int[] sourceCounts, byte[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.BYTE, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.BYTE, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            short[] source, int[] sourceCounts, short[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            char[] source, int[] sourceCounts, char[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            int[] source, int[] sourceCounts, int[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.INT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.INT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            long[] source, int[] sourceCounts, long[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.LONG, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.LONG, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            float[] source, int[] sourceCounts, float[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.FLOAT, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.FLOAT, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            double[] source, int[] sourceCounts, double[] destination, int[] destinationCounts) {
        return team().allToAllAsync(
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.DOUBLE, sourceCounts),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.DOUBLE, destinationCounts));
    }

    /** Exchanges blocks that follow each other, with so many elements for and from each member. Collective; never waits. */
    public final Request<@Nullable Void> allToAllAsync(
            boolean[] source, int[] sourceCounts, boolean[] destination, int[] destinationCounts) {
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> allToAllAsync(
                        BooleanArrays.toBytes(source, 0, source.length), sourceCounts, bytes, destinationCounts));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, byte[] source, int count, byte @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.BYTE, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.BYTE, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, short[] source, int count, short @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.SHORT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, char[] source, int count, char @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.SHORT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(int root, int[] source, int count, int @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.INT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.INT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, long[] source, int count, long @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.LONG, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.LONG, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, float[] source, int count, float @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.FLOAT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.FLOAT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, double[] source, int count, double @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        team().gather(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.DOUBLE, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.DOUBLE, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; waits. */
    public final void gather(
            int root, boolean[] source, int count, boolean @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        BooleanArrays.update(
                isRoot ? ArrayArguments.roots(destination) : new boolean[0],
                0,
                isRoot ? ArrayArguments.roots(destination).length : 0,
                bytes -> gather(root, BooleanArrays.toBytes(source, 0, source.length), count, bytes, counts));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, byte[] source, int count, byte @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.BYTE, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.BYTE, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, short[] source, int count, short @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.SHORT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, char[] source, int count, char @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.SHORT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, int[] source, int count, int @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.INT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.INT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, long[] source, int count, long @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.LONG, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.LONG, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, float[] source, int count, float @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.FLOAT, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.FLOAT, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, double[] source, int count, double @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return team().gatherAsync(
                        root,
                        ArrayArguments.first(MemorySegment.ofArray(source), DataType.DOUBLE, count, "source"),
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(destination)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.DOUBLE, counts, count));
    }

    /** Joins the first {@code count} elements of each member in the root's destination. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> gatherAsync(
            int root, boolean[] source, int count, boolean @Nullable [] destination, int @Nullable [] counts) {
        boolean isRoot = team().rank() == root;
        return BooleanArrays.fillAsync(
                isRoot ? ArrayArguments.roots(destination) : new boolean[0],
                0,
                isRoot ? ArrayArguments.roots(destination).length : 0,
                bytes -> gatherAsync(root, BooleanArrays.toBytes(source, 0, source.length), count, bytes, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(byte[] source, byte[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.BYTE,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.BYTE, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(short[] source, short[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(char[] source, char[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(int[] source, int[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.INT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.INT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(long[] source, long[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.LONG,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.LONG, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(float[] source, float[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.FLOAT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.FLOAT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(double[] source, double[] destination, int[] counts) {
        team().allGather(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.DOUBLE,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.DOUBLE, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; waits. */
    public final void allGather(boolean[] source, boolean[] destination, int[] counts) {
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> allGather(BooleanArrays.toBytes(source, 0, source.length), bytes, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(byte[] source, byte[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.BYTE,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.BYTE, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(short[] source, short[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(char[] source, char[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.SHORT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(int[] source, int[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.INT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.INT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(long[] source, long[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.LONG,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.LONG, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(float[] source, float[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.FLOAT,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.FLOAT, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(double[] source, double[] destination, int[] counts) {
        return team().allGatherAsync(
                        ArrayArguments.first(
                                MemorySegment.ofArray(source),
                                DataType.DOUBLE,
                                ArrayArguments.ownCount(team(), counts),
                                "source"),
                        MemorySegment.ofArray(destination),
                        ArrayArguments.counted(team(), DataType.DOUBLE, counts));
    }

    /** Joins the first elements of each member, as many as its count says, in every destination. Collective; never waits. */
    public final Request<@Nullable Void> allGatherAsync(boolean[] source, boolean[] destination, int[] counts) {
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> allGatherAsync(BooleanArrays.toBytes(source, 0, source.length), bytes, counts));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, byte @Nullable [] source, int @Nullable [] counts, byte[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.BYTE, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.BYTE, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, short @Nullable [] source, int @Nullable [] counts, short[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.SHORT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, char @Nullable [] source, int @Nullable [] counts, char[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.SHORT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, int @Nullable [] source, int @Nullable [] counts, int[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.INT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.INT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, long @Nullable [] source, int @Nullable [] counts, long[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.LONG, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.LONG, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, float @Nullable [] source, int @Nullable [] counts, float[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.FLOAT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.FLOAT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, double @Nullable [] source, int @Nullable [] counts, double[] destination, int count) {
        boolean isRoot = team().rank() == root;
        team().scatter(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.DOUBLE, counts, count),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination), DataType.DOUBLE, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; waits. */
    public final void scatter(
            int root, boolean @Nullable [] source, int @Nullable [] counts, boolean[] destination, int count) {
        boolean isRoot = team().rank() == root;
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> scatter(
                        root,
                        BooleanArrays.toBytes(
                                isRoot ? ArrayArguments.roots(source) : new boolean[0],
                                0,
                                isRoot ? ArrayArguments.roots(source).length : 0),
                        counts,
                        bytes,
                        count));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, byte @Nullable [] source, int @Nullable [] counts, byte[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.BYTE, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.BYTE, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, short @Nullable [] source, int @Nullable [] counts, short[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.SHORT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, char @Nullable [] source, int @Nullable [] counts, char[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.SHORT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.SHORT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, int @Nullable [] source, int @Nullable [] counts, int[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.INT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.INT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, long @Nullable [] source, int @Nullable [] counts, long[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.LONG, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.LONG, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, float @Nullable [] source, int @Nullable [] counts, float[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.FLOAT, counts, count),
                        ArrayArguments.first(MemorySegment.ofArray(destination), DataType.FLOAT, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, double @Nullable [] source, int @Nullable [] counts, double[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return team().scatterAsync(
                        root,
                        isRoot ? MemorySegment.ofArray(ArrayArguments.roots(source)) : MemorySegment.NULL,
                        ArrayArguments.rootsBlocks(team(), root, DataType.DOUBLE, counts, count),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination), DataType.DOUBLE, count, "destination"));
    }

    /** Gives each member its block of {@code count} elements of the root's source. Only the root needs the counts of all. Collective; never waits. */
    public final Request<@Nullable Void> scatterAsync(
            int root, boolean @Nullable [] source, int @Nullable [] counts, boolean[] destination, int count) {
        boolean isRoot = team().rank() == root;
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> scatterAsync(
                        root,
                        BooleanArrays.toBytes(
                                isRoot ? ArrayArguments.roots(source) : new boolean[0],
                                0,
                                isRoot ? ArrayArguments.roots(source).length : 0),
                        counts,
                        bytes,
                        count));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, byte[] source, int[] counts, byte[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.BYTE),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.BYTE, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.BYTE,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, short[] source, int[] counts, short[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.SHORT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, char[] source, int[] counts, char[] destination) {
        team().reduceScatter(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, int[] source, int[] counts, int[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.INT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.INT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.INT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, long[] source, int[] counts, long[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.LONG),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.LONG, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.LONG,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, float[] source, int[] counts, float[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.FLOAT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.FLOAT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.FLOAT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, double[] source, int[] counts, double[] destination) {
        team().reduceScatter(
                        team().predefined(op, DataType.DOUBLE),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.DOUBLE, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.DOUBLE,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; waits. */
    public final void reduceScatter(Op op, boolean[] source, int[] counts, boolean[] destination) {
        BooleanArrays.update(
                destination,
                0,
                destination.length,
                bytes -> reduceScatter(
                        BooleanArrays.logical(op), BooleanArrays.toBytes(source, 0, source.length), counts, bytes));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, byte[] source, int[] counts, byte[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.BYTE),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.BYTE, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.BYTE,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, short[] source, int[] counts, short[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.SHORT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, char[] source, int[] counts, char[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(ArrayArguments.unsigned(op), DataType.SHORT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.SHORT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.SHORT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, int[] source, int[] counts, int[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.INT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.INT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.INT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, long[] source, int[] counts, long[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.LONG),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.LONG, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.LONG,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(Op op, float[] source, int[] counts, float[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.FLOAT),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.FLOAT, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.FLOAT,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, double[] source, int[] counts, double[] destination) {
        return team().reduceScatterAsync(
                        team().predefined(op, DataType.DOUBLE),
                        MemorySegment.ofArray(source),
                        ArrayArguments.counted(team(), DataType.DOUBLE, counts),
                        ArrayArguments.first(
                                MemorySegment.ofArray(destination),
                                DataType.DOUBLE,
                                ArrayArguments.ownCount(team(), counts),
                                "destination"));
    }

    /** Combines sources of one block a member, and gives each its block, which is as long as its count says. Collective; never waits. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Op op, boolean[] source, int[] counts, boolean[] destination) {
        return BooleanArrays.fillAsync(
                destination,
                0,
                destination.length,
                bytes -> reduceScatterAsync(
                        BooleanArrays.logical(op), BooleanArrays.toBytes(source, 0, source.length), counts, bytes));
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final byte[] gather(int root, byte[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), byte[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final short[] gather(int root, short[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), short[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final char[] gather(int root, char[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), char[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final int[] gather(int root, int[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), int[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final long[] gather(int root, long[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), long[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final float[] gather(int root, float[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), float[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final double[] gather(int root, double[] data) {
        return UnevenBlocks.gather(team(), root, MemorySegment.ofArray(data), double[].class)
                .joined();
    }

    /** Joins an array of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final boolean[] gather(int root, boolean[] data) {
        return BooleanArrays.of(gather(root, BooleanArrays.toBytes(data, 0, data.length)));
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final byte[] gather(int root, byte[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count),
                        byte[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final short[] gather(int root, short[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        short[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final char[] gather(int root, char[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        char[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final int[] gather(int root, int[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count),
                        int[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final long[] gather(int root, long[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count),
                        long[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final float[] gather(int root, float[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count),
                        float[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final double[] gather(int root, double[] data, int offset, int count) {
        return UnevenBlocks.gather(
                        team(),
                        root,
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count),
                        double[].class)
                .joined();
    }

    /** Joins a range of each member in rank order at the root; the others get an empty array. Collective; waits. */
    public final boolean[] gather(int root, boolean[] data, int offset, int count) {
        return BooleanArrays.of(gather(root, BooleanArrays.toBytes(data, offset, count)));
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final byte[] allGather(byte[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), byte[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final short[] allGather(short[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), short[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final char[] allGather(char[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), char[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final int[] allGather(int[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), int[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final long[] allGather(long[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), long[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final float[] allGather(float[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), float[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final double[] allGather(double[] data) {
        return UnevenBlocks.allGather(team(), MemorySegment.ofArray(data), double[].class)
                .joined();
    }

    /** Joins an array of each member in rank order, for all. Collective; waits. */
    public final boolean[] allGather(boolean[] data) {
        return BooleanArrays.of(allGather(BooleanArrays.toBytes(data, 0, data.length)));
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final byte[] allGather(byte[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count),
                        byte[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final short[] allGather(short[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        short[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final char[] allGather(char[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                        char[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final int[] allGather(int[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count),
                        int[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final long[] allGather(long[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count),
                        long[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final float[] allGather(float[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count),
                        float[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final double[] allGather(double[] data, int offset, int count) {
        return UnevenBlocks.allGather(
                        team(),
                        ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count),
                        double[].class)
                .joined();
    }

    /** Joins a range of each member in rank order, for all. Collective; waits. */
    public final boolean[] allGather(boolean[] data, int offset, int count) {
        return BooleanArrays.of(allGather(BooleanArrays.toBytes(data, offset, count)));
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final byte[] scatter(int root, byte @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, byte[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final short[] scatter(int root, short @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, short[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final char[] scatter(int root, char @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, char[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final int[] scatter(int root, int @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, int[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final long[] scatter(int root, long @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, long[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final float[] scatter(int root, float @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, float[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final double[] scatter(int root, double @Nullable [][] parts) {
        return UnevenBlocks.scatter(team(), root, parts, double[].class);
    }

    /** Gives each member its part of the root's; the others' parts are ignored. Collective; waits. */
    public final boolean[] scatter(int root, boolean @Nullable [][] parts) {
        return BooleanArrays.of(scatter(root, BooleanArrays.rootsBytes(team().rank() == root, parts)));
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final byte[][] allToAll(byte[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, byte[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final short[][] allToAll(short[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, short[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final char[][] allToAll(char[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, char[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final int[][] allToAll(int[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, int[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final long[][] allToAll(long[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, long[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final float[][] allToAll(float[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, float[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final double[][] allToAll(double[][] parts) {
        return UnevenBlocks.allToAll(team(), parts, double[].class);
    }

    /** Sends part j to member j, and gives what each member sent here. Collective; waits. */
    public final boolean[][] allToAll(boolean[][] parts) {
        return BooleanArrays.ofEach(allToAll(BooleanArrays.toBytes(parts)));
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<byte[]> gatherAsync(int root, byte[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), byte[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<short[]> gatherAsync(int root, short[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), short[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<char[]> gatherAsync(int root, char[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), char[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<int[]> gatherAsync(int root, int[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), int[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<long[]> gatherAsync(int root, long[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), long[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<float[]> gatherAsync(int root, float[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), float[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<double[]> gatherAsync(int root, double[] data) {
        return UnevenBlocks.gatherAsync(team(), root, MemorySegment.ofArray(data), double[].class);
    }

    /** Starts to join an array of each member at the root. Collective; never waits. */
    public final Request<boolean[]> gatherAsync(int root, boolean[] data) {
        return gatherAsync(root, BooleanArrays.toBytes(data, 0, data.length)).map(BooleanArrays::of);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<byte[]> gatherAsync(int root, byte[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count),
                byte[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<short[]> gatherAsync(int root, short[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                short[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<char[]> gatherAsync(int root, char[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                char[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<int[]> gatherAsync(int root, int[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count),
                int[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<long[]> gatherAsync(int root, long[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count),
                long[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<float[]> gatherAsync(int root, float[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count),
                float[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<double[]> gatherAsync(int root, double[] data, int offset, int count) {
        return UnevenBlocks.gatherAsync(
                team(),
                root,
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count),
                double[].class);
    }

    /** Starts to join a range of each member at the root. Collective; never waits. */
    public final Request<boolean[]> gatherAsync(int root, boolean[] data, int offset, int count) {
        return gatherAsync(root, BooleanArrays.toBytes(data, offset, count)).map(BooleanArrays::of);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<byte[]> allGatherAsync(byte[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), byte[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<short[]> allGatherAsync(short[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), short[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<char[]> allGatherAsync(char[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), char[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<int[]> allGatherAsync(int[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), int[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<long[]> allGatherAsync(long[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), long[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<float[]> allGatherAsync(float[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), float[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<double[]> allGatherAsync(double[] data) {
        return UnevenBlocks.allGatherAsync(team(), MemorySegment.ofArray(data), double[].class);
    }

    /** Starts to join an array of each member, for all. Collective; never waits. */
    public final Request<boolean[]> allGatherAsync(boolean[] data) {
        return allGatherAsync(BooleanArrays.toBytes(data, 0, data.length)).map(BooleanArrays::of);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<byte[]> allGatherAsync(byte[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(), ArrayArguments.range(MemorySegment.ofArray(data), DataType.BYTE, offset, count), byte[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<short[]> allGatherAsync(short[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(),
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count),
                short[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<char[]> allGatherAsync(char[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(), ArrayArguments.range(MemorySegment.ofArray(data), DataType.SHORT, offset, count), char[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<int[]> allGatherAsync(int[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(), ArrayArguments.range(MemorySegment.ofArray(data), DataType.INT, offset, count), int[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<long[]> allGatherAsync(long[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(), ArrayArguments.range(MemorySegment.ofArray(data), DataType.LONG, offset, count), long[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<float[]> allGatherAsync(float[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(),
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.FLOAT, offset, count),
                float[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<double[]> allGatherAsync(double[] data, int offset, int count) {
        return UnevenBlocks.allGatherAsync(
                team(),
                ArrayArguments.range(MemorySegment.ofArray(data), DataType.DOUBLE, offset, count),
                double[].class);
    }

    /** Starts to join a range of each member, for all. Collective; never waits. */
    public final Request<boolean[]> allGatherAsync(boolean[] data, int offset, int count) {
        return allGatherAsync(BooleanArrays.toBytes(data, offset, count)).map(BooleanArrays::of);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<byte[]> scatterAsync(int root, byte @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, byte[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<short[]> scatterAsync(int root, short @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, short[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<char[]> scatterAsync(int root, char @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, char[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<int[]> scatterAsync(int root, int @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, int[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<long[]> scatterAsync(int root, long @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, long[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<float[]> scatterAsync(int root, float @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, float[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<double[]> scatterAsync(int root, double @Nullable [][] parts) {
        return UnevenBlocks.scatterAsync(team(), root, parts, double[].class);
    }

    /** Starts to give each member its part of the root's. Collective; never waits. */
    public final Request<boolean[]> scatterAsync(int root, boolean @Nullable [][] parts) {
        return scatterAsync(root, BooleanArrays.rootsBytes(team().rank() == root, parts))
                .map(BooleanArrays::of);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<byte[][]> allToAllAsync(byte[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, byte[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<short[][]> allToAllAsync(short[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, short[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<char[][]> allToAllAsync(char[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, char[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<int[][]> allToAllAsync(int[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, int[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<long[][]> allToAllAsync(long[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, long[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<float[][]> allToAllAsync(float[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, float[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<double[][]> allToAllAsync(double[][] parts) {
        return UnevenBlocks.allToAllAsync(team(), parts, double[].class);
    }

    /** Starts to send part j to member j. Collective; never waits. */
    public final Request<boolean[][]> allToAllAsync(boolean[][] parts) {
        return allToAllAsync(BooleanArrays.toBytes(parts)).map(BooleanArrays::ofEach);
    }
}
