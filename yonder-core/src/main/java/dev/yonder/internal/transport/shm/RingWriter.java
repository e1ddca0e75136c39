package dev.yonder.internal.transport.shm;

import dev.yonder.internal.transport.InPlaceWriter;
import static dev.yonder.internal.transport.shm.RingFormat.ENDED;
import static dev.yonder.internal.transport.shm.RingFormat.READ_POSITION;
import static dev.yonder.internal.transport.shm.RingFormat.WORD;
import static dev.yonder.internal.transport.shm.RingFormat.WRITER_WAITS;

import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The writing end of a ring. It takes fewer bytes than it is offered only when the ring is full. */
final class RingWriter implements InPlaceWriter {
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

    @Override
    public MemorySegment memory() {
        return records;
    }

    @Override
    public long reserve(int bytes) {
        long start = position & (capacity - 1);
        long room = Math.min(limit - position, capacity - start);
        return bytes <= longestShortRecord && bytes + RingFormat.HEADER_BYTES <= room
                ? start + RingFormat.HEADER_BYTES
                : -1;
    }

    @Override
    public void commit(int bytes) {
        publish(bytes, RingFormat.shortRecordBytes(bytes));
    }

    long write(MemorySegment source, long offset, long bytes) {
        long at = bytes > 0 ? reserve((int) Math.min(bytes, Integer.MAX_VALUE)) : -1;
        if (at < 0) {
            return write(source, offset, bytes, source, 0, 0);
        }
        Segments.copy(source, offset, records, at, bytes);
        commit((int) bytes);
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
            publish(length, RingFormat.recordBytes(start, length));
            taken += length;
        }
        return taken;
    }

    /** Announces that nothing follows what has been written. */
    void end() {
        WORD.setRelease(control, ENDED, 1L);
        reader.ring();
    }

    private void publish(long length, long recordBytes) {
        MemorySegment ring = Segments.known(records);
        long next = position + recordBytes;
        long nextStart = next & (capacity - 1);
        // The reader looks there next, where the bytes of an earlier lap may happen to resemble a ready word. If the
        // ring is full, the word is an unread record's own, whose tag is a lap behind, and so it stays.
        if (RingFormat.isReady((long) WORD.get(ring, nextStart), next)) {
            WORD.set(ring, nextStart, 0L);
        }
        // Pairs with the acquiring load in RingReader.read.
        WORD.setRelease(ring, position & (capacity - 1), RingFormat.readyWord(position, length));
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
