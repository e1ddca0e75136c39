package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.RingFormat.ENDED;
import static dev.yonder.internal.transport.shm.RingFormat.READ_POSITION;
import static dev.yonder.internal.transport.shm.RingFormat.WORD;
import static dev.yonder.internal.transport.shm.RingFormat.WRITER_WAITS;

import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The writing end of a ring. It takes fewer bytes than it is offered only when the ring is full. */
final class RingWriter {
    /** Large writes are cut so that the reader copies one record out while the writer copies the next in. */
    private static final long LARGEST_RECORD_BYTES = 32 << 10;

    private final MemorySegment records;
    private final MemorySegment control;
    private final Doorbell reader;
    private final long capacity;
    private final long largestRecord;
    private final long longestShortRecord;
    private long position;
    /** The position up to which the ring is known to be free, which saves looking at the reader's cache line. */
    private long limit;

    RingWriter(MemorySegment records, MemorySegment control, Doorbell reader) {
        this.records = records;
        this.control = control;
        this.reader = reader;
        capacity = records.byteSize();
        largestRecord = Math.min(LARGEST_RECORD_BYTES, capacity / 4);
        longestShortRecord = Math.min(RingFormat.LONG_RECORD_LENGTH - 1, largestRecord - RingFormat.HEADER_BYTES);
        limit = capacity;
    }

    long write(MemorySegment source, long offset, long bytes) {
        long start = position & (capacity - 1);
        long room = Math.min(limit - position, capacity - start);
        if (bytes <= 0 || bytes > longestShortRecord || bytes + RingFormat.HEADER_BYTES > room) {
            return write(source, offset, bytes, source, 0, 0);
        }
        Segments.copy(source, offset, records, start + RingFormat.HEADER_BYTES, bytes);
        publish(start, bytes);
        return bytes;
    }

    long write(
            MemorySegment first,
            long firstOffset,
            long firstBytes,
            MemorySegment second,
            long secondOffset,
            long secondBytes) {
        long total = firstBytes + secondBytes;
        long taken = 0;
        while (taken < total && (position < limit || findRoom())) {
            long start = position & (capacity - 1);
            long room = Math.min(largestRecord, Math.min(limit - position, capacity - start));
            // A payload that must be cut anyway begins a record, so that its pieces are aligned as it is itself.
            long end = taken < firstBytes && secondBytes > largestRecord ? firstBytes : total;
            long length = Math.min(end - taken, RingFormat.longestIn(start, room));
            long to = start + RingFormat.lead(start, length);
            long ofFirst = Math.min(length, Math.max(0, firstBytes - taken));
            if (ofFirst > 0) {
                MemorySegment.copy(first, firstOffset + taken, records, to, ofFirst);
            }
            try {
                if (ofFirst < length) {
                    long from = secondOffset + taken + ofFirst - firstBytes;
                    MemorySegment.copy(second, from, records, to + ofFirst, length - ofFirst);
                }
            } catch (IllegalStateException closedMeanwhile) {
                if (taken == 0) {
                    throw closedMeanwhile;
                }
                // The caller must learn what went out; its next write throws.
                return taken;
            }
            publish(start, length);
            taken += length;
        }
        return taken;
    }

    /** Announces that nothing follows what has been written. */
    void end() {
        WORD.setRelease(control, ENDED, 1L);
        reader.ring();
    }

    private void publish(long start, long length) {
        long next = position + RingFormat.recordBytes(start, length);
        long nextStart = next & (capacity - 1);
        // The reader looks there next, where the bytes of an earlier lap may happen to resemble a ready word. If the
        // ring is full, the word is an unread record's own, whose tag is a lap behind, and so it stays.
        if (RingFormat.isReady((long) WORD.get(records, nextStart), next)) {
            WORD.set(records, nextStart, 0L);
        }
        // Pairs with the acquiring load in RingReader.read.
        WORD.setRelease(records, start, RingFormat.readyWord(position, length));
        position = next;
        reader.ring();
    }

    private boolean findRoom() {
        if (refreshLimit()) {
            return true;
        }
        if ((long) WORD.getAcquire(control, WRITER_WAITS) == 0) {
            WORD.setRelease(control, WRITER_WAITS, 1L);
        }
        // Pairs with the fence in RingReader.release: we see its position, or it sees that we wait.
        VarHandle.fullFence();
        return refreshLimit();
    }

    private boolean refreshLimit() {
        limit = (long) WORD.getAcquire(control, READ_POSITION) + capacity;
        return position < limit;
    }
}
