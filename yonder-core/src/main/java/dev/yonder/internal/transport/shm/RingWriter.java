package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.RingFormat.ENDED;
import static dev.yonder.internal.transport.shm.RingFormat.READ_POSITION;
import static dev.yonder.internal.transport.shm.RingFormat.WORD;
import static dev.yonder.internal.transport.shm.RingFormat.WRITER_WAITS;

import dev.yonder.internal.memory.AddressSpace;
import dev.yonder.internal.memory.Detour;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.transport.InPlaceWriter;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The writing end of a ring. It takes fewer bytes than it is offered only when the ring is full. */
final class RingWriter implements InPlaceWriter {
    /** Large writes are cut so that the reader copies one record out while the writer copies the next in. */
    private static final long LARGEST_RECORD_BYTES = 32 << 10;

    /** Each line ahead is in the reader's cache. Small records fetch several, and do so once they are on their way. */
    private static final long SCRUB_AHEAD_BYTES = 256;

    private final MemorySegment records;
    private final MemorySegment control;
    private final Doorbell reader;
    private final long address;
    private final long doorbellAddress;
    private final long capacity;
    private final long largestRecord;
    private final long longestShortRecord;
    private long position;
    /** The position up to which the ring is known to be free, which saves looking at the reader's cache line. */
    private long limit;
    /** The position up to which nothing unwritten looks ready. */
    private long scrubbed;

    private long smallAt;
    private long smallReadyWord;

    RingWriter(MemorySegment records, MemorySegment control, Doorbell reader) {
        this.records = records;
        this.control = control;
        this.reader = reader;
        address = records.address();
        doorbellAddress = reader.address();
        capacity = records.byteSize();
        largestRecord = Math.min(LARGEST_RECORD_BYTES, capacity / 4);
        longestShortRecord = Math.min(RingFormat.LONG_RECORD_LENGTH - 1, largestRecord - RingFormat.HEADER_BYTES);
        limit = capacity;
    }

    @Override
    public long reserve(int bytes) {
        beginRecord(bytes);
        return fitsShortRecord(bytes) ? address + (position & (capacity - 1)) + RingFormat.HEADER_BYTES : NO_ROOM;
    }

    @Override
    public void commit(int bytes) {
        publish(AddressSpace.ALL, address, bytes, RingFormat.shortRecordBytes(bytes));
    }

    @Override
    public long reserveSmall() {
        if (position >= limit) {
            return NO_ROOM;
        }
        scrubBehind(RingFormat.ALIGNMENT);
        smallAt = address + (position & (capacity - 1));
        smallReadyWord = RingFormat.readyWord(position, SMALL_BYTES);
        return smallAt + RingFormat.HEADER_BYTES;
    }

    @Override
    public void fetchSmall() {
        // Java has no prefetch for writing. Zero is no ready word, so storing it is the nearest thing.
        WORD.setOpaque(AddressSpace.ALL, smallAt, 0L);
    }

    @Override
    public void commitSmall() {
        // Partner as in publish.
        WORD.setRelease(AddressSpace.ALL, smallAt, smallReadyWord);
        advance(RingFormat.ALIGNMENT);
    }

    @Override
    public void ring() {
        reader.ring(AddressSpace.ALL, doorbellAddress);
    }

    /** A copy that fails midway leaves unpublished bytes behind, so the room of a longer record counts as unscrubbed. */
    private void beginRecord(long bytes) {
        if (bytes > RingFormat.ALIGNMENT - RingFormat.HEADER_BYTES) {
            scrubbed = position;
        }
    }

    private boolean fitsShortRecord(long bytes) {
        long room = Math.min(limit - position, capacity - (position & (capacity - 1)));
        return bytes <= longestShortRecord && bytes + RingFormat.HEADER_BYTES <= room;
    }

    long write(MemorySegment source, long offset, long bytes) {
        beginRecord(bytes);
        if (bytes <= 0 || !fitsShortRecord(bytes)) {
            return write(source, offset, bytes, source, 0, 0);
        }
        Segments.copy(source, offset, records, (position & (capacity - 1)) + RingFormat.HEADER_BYTES, bytes);
        publish(Segments.known(records), 0, bytes, RingFormat.shortRecordBytes(bytes));
        reader.ring();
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
            beginRecord(length);
            long ofFirst = Math.min(length, Math.max(0, firstBytes - taken));
            if (ofFirst > 0) {
                Segments.copyApart(first, firstOffset + taken, records, to, ofFirst);
            }
            try {
                if (ofFirst < length) {
                    long from = secondOffset + taken + ofFirst - firstBytes;
                    Segments.copyApart(second, from, records, to + ofFirst, length - ofFirst);
                }
            } catch (IllegalStateException closedMeanwhile) {
                if (taken == 0) {
                    throw closedMeanwhile;
                }
                // The caller must learn what went out; its next write throws.
                return taken;
            }
            publish(Segments.known(records), 0, length, RingFormat.recordBytes(start, length));
            reader.ring();
            taken += length;
        }
        return taken;
    }

    /** Announces that nothing follows what has been written. */
    void end() {
        WORD.setRelease(control, ENDED, 1L);
        reader.ring();
    }

    /** The ring is at an offset of the given memory. */
    private void publish(MemorySegment memory, long base, long length, long recordBytes) {
        scrubBehind(recordBytes);
        // Pairs with the acquiring load in RingReader.nextWord.
        WORD.setRelease(memory, base + (position & (capacity - 1)), RingFormat.readyWord(position, length));
        advance(recordBytes);
    }

    private void scrubBehind(long recordBytes) {
        if (position + recordBytes >= scrubbed) {
            scrub(position + recordBytes, RingFormat.ALIGNMENT, Detour.HOPS);
        }
    }

    private void advance(long recordBytes) {
        position += recordBytes;
        if (scrubbed - position <= recordBytes && recordBytes == RingFormat.ALIGNMENT) {
            scrub(scrubbed, SCRUB_AHEAD_BYTES, Detour.HOPS);
        }
    }

    /**
     * Erases bytes of an earlier lap that happen to resemble a ready word where the reader may look next. At the limit
     * there is an unread record's own word, whose tag is a lap behind.
     */
    private void scrub(long from, long bytes, int hops) {
        if (hops > 0) {
            scrub(from, bytes, hops - 1);
            return;
        }
        MemorySegment ring = Segments.known(records);
        scrubbed = Math.min(from + bytes, limit);
        for (long at = from; at < scrubbed; at += RingFormat.ALIGNMENT) {
            if (RingFormat.isReady((long) WORD.get(ring, at & (capacity - 1)), at)) {
                WORD.set(ring, at & (capacity - 1), 0L);
            }
        }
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
