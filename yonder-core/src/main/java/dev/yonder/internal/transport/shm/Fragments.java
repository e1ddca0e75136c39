package dev.yonder.internal.transport.shm;

import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Receiver;
import org.jspecify.annotations.Nullable;

/** A message that is too large for its ring. It is built in a pooled buffer, and crosses the ring in parts. */
final class Fragments {
    private static final int LABEL_BYTES = Long.BYTES;

    final Buffer buffer;

    private final int bytes;
    private int id;
    private int sent;
    private boolean committed;

    Fragments(Buffer buffer, int bytes) {
        this.buffer = buffer;
        this.bytes = bytes;
    }

    void commit(int messageId) {
        id = messageId;
        committed = true;
    }

    boolean isCommitted() {
        return committed;
    }

    boolean isSent() {
        return sent == bytes;
    }

    /** Writes the parts that there is room for, and tells whether there were any. */
    boolean writeTo(RingWriter ring) {
        int before = sent;
        while (sent < bytes) {
            int count = Math.min(bytes - sent, ring.longestMessage() - LABEL_BYTES);
            long at = ring.claim(LABEL_BYTES + count);
            if (at == Link.NO_ROOM) {
                break;
            }
            ring.records.putLong(at, (long) id << Integer.SIZE | bytes);
            ring.records.copyFrom(at + LABEL_BYTES, buffer.memory(), buffer.offset() + sent, count);
            ring.commit(RingFormat.FRAGMENT, LABEL_BYTES + count);
            sent += count;
        }
        return sent != before;
    }

    /** Puts the parts together at the reading end. */
    static final class Joiner {
        private final BufferPool pool;
        private final int largestMessage;
        private @Nullable Buffer whole;
        private int joined;

        Joiner(BufferPool pool, int largestMessage) {
            this.pool = pool;
            this.largestMessage = largestMessage;
        }

        /** Adds a part, and hands the message over after its last. Tells whether the part was well formed. */
        boolean add(RawMemory records, long start, int length, Receiver receiver) {
            long label = length < LABEL_BYTES ? -1 : records.getLong(start);
            int bytes = (int) label;
            int count = length - LABEL_BYTES;
            if (bytes < joined + count || bytes < 0 || bytes > (whole == null ? largestMessage : whole.capacity())) {
                return false;
            }
            Buffer buffer = whole != null ? whole : pool.take(bytes);
            buffer.memory().copyFrom(buffer.offset() + joined, records, start + LABEL_BYTES, count);
            joined += count;
            whole = joined < bytes ? buffer : null;
            if (whole == null) {
                joined = 0;
                receiver.receive((int) (label >>> Integer.SIZE), buffer.memory(), buffer.offset(), bytes);
                pool.giveBack(buffer);
            }
            return true;
        }

        void drop() {
            if (whole != null) {
                pool.giveBack(whole);
                whole = null;
            }
        }
    }
}
