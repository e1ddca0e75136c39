package dev.yonder.internal.transport.sim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What is on its way from one rank to another. Guarded by the network's lock. */
final class Lane {
    static final int CAPACITY_BYTES = 256 << 10;

    private static final byte[] NOTHING = {};

    final int from;
    final int to;
    /** Whether the writer was turned away, and has not been told of room since. */
    boolean refused;

    private byte[] buffer = NOTHING;
    private int head;
    private int tail;
    private Arrival.@Nullable Kind ending;
    private boolean ended;
    private boolean dropped;

    Lane(int from, int to) {
        this.from = from;
        this.to = to;
    }

    int pendingBytes() {
        return tail - head;
    }

    boolean isBusy() {
        return head < tail || ending != null || refused;
    }

    /** Takes what fits of two pieces, or nothing if it throws. */
    long write(MemorySegment first, MemorySegment second) {
        long offered = first.byteSize() + second.byteSize();
        if (dropped) {
            return offered;
        }
        int taken = (int) Math.min(offered, CAPACITY_BYTES - pendingBytes());
        int ofFirst = (int) Math.min(taken, first.byteSize());
        makeRoom(taken);
        MemorySegment.copy(first, JAVA_BYTE, 0, buffer, tail, ofFirst);
        MemorySegment.copy(second, JAVA_BYTE, 0, buffer, tail + ofFirst, taken - ofFirst);
        tail += taken;
        refused |= taken < offered;
        return taken;
    }

    /** Puts the stream's end behind its bytes. Only the first end counts. */
    void end(Arrival.Kind kind) {
        if (!ended && !dropped) {
            ended = true;
            ending = kind;
        }
    }

    byte[] take(int bytes) {
        byte[] taken = Arrays.copyOfRange(buffer, head, head + bytes);
        head += bytes;
        if (head == tail) {
            clear();
        }
        return taken;
    }

    /** Gives the stream's end once, if it has one. Call this when no bytes are pending. */
    @Nullable
    Arrival takeEnd() {
        Arrival.Kind kind = ending;
        ending = null;
        return kind == null ? null : new Arrival(from, kind, NOTHING);
    }

    /** Discards all that is pending and all that will be written, so that nobody waits for room. */
    void drop() {
        dropped = true;
        ending = null;
        clear();
    }

    /** Loses all that is pending and all that will be written, and tells the receiver so. */
    void cut() {
        end(Arrival.Kind.BREAK);
        dropped = true;
        clear();
    }

    private void clear() {
        buffer = NOTHING;
        head = 0;
        tail = 0;
    }

    private void makeRoom(int bytes) {
        if (tail + bytes > buffer.length) {
            int pending = pendingBytes();
            buffer = Arrays.copyOfRange(buffer, head, head + 2 * pending + bytes);
            head = 0;
            tail = pending;
        }
    }
}
