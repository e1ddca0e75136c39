package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.RingFormat.ENDED;
import static dev.yonder.internal.transport.shm.RingFormat.READ_POSITION;
import static dev.yonder.internal.transport.shm.RingFormat.WORD;
import static dev.yonder.internal.transport.shm.RingFormat.WRITER_WAITS;

import dev.yonder.internal.memory.AddressSpace;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.transport.InPlaceReader;
import dev.yonder.internal.transport.Receiver;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The reading end of a ring. It never writes to the records, so their cache lines travel one way only. */
final class RingReader implements InPlaceReader {
    private static final int LINE_BYTES = 64;
    private static final int LONGEST_PREFETCH_BYTES = 2 << 10;

    private final MemorySegment records;
    private final MemorySegment control;
    private final Receiver receiver;
    private final @Nullable Doorbell writer;
    private final long address;
    private final long capacity;
    private long position;
    private long released;
    private boolean stopped;

    private long aimedAt;
    /** The ready word that is awaited there, less its length. */
    private long aimedWord;

    private long longestInPlace;

    /** Makes a reader. The writer's doorbell is missing if the writer was gone before it was noticed. */
    RingReader(MemorySegment records, MemorySegment control, Receiver receiver, @Nullable Doorbell writer) {
        this.records = records;
        this.control = control;
        this.receiver = receiver;
        this.writer = writer;
        address = records.address();
        capacity = records.byteSize();
    }

    /** Hands over, in place, at least all that was in the ring when the call began, and at most about one lap. */
    boolean read() {
        long first = position;
        do {
            long start = position & (capacity - 1);
            long word = nextWord();
            if (!RingFormat.isReady(word, position) || stopped) {
                break;
            }
            long length = RingFormat.length(word);
            position += RingFormat.recordBytes(start, length);
            if (length > LINE_BYTES && length <= LONGEST_PREFETCH_BYTES) {
                prefetch(start, length);
            }
            receiver.receive(records, start + RingFormat.lead(start, length), length);
            releaseIfDue();
        } while (position - first < capacity);
        return position != first;
    }

    /** Asks for all lines of a batch at once. Parsing it would miss on them one after the other. */
    private void prefetch(long start, long length) {
        for (int at = LINE_BYTES; at < (int) length; at += LINE_BYTES) {
            long _ = (long) WORD.getOpaque(Segments.known(records), start + at);
        }
    }

    /** Whether the writer has announced the end. Records before it may still be unread. */
    boolean hasEnded() {
        return (long) WORD.getAcquire(control, ENDED) != 0;
    }

    boolean hasNext() {
        return RingFormat.isReady(nextWord(), position);
    }

    @Override
    public long aim() {
        long start = position & (capacity - 1);
        aimedAt = address + start;
        aimedWord = RingFormat.readyWord(position, 0);
        long room = Math.min(RingFormat.LONG_RECORD_LENGTH - 1, capacity - start - RingFormat.HEADER_BYTES);
        longestInPlace = stopped ? -1 : room;
        return aimedAt + RingFormat.HEADER_BYTES;
    }

    @Override
    public int nextBytes() {
        // Partner as in nextWord.
        long length = (long) WORD.getAcquire(AddressSpace.ALL, aimedAt) ^ aimedWord;
        if (length >>> Integer.SIZE != 0) {
            return NONE;
        }
        return length <= longestInPlace ? (int) length : LONG;
    }

    @Override
    public void skip(int bytes) {
        position += RingFormat.shortRecordBytes(bytes);
        releaseIfDue();
    }

    private long nextWord() {
        // Pairs with the releasing store in RingWriter.publish.
        return (long) WORD.getAcquire(Segments.known(records), position & (capacity - 1));
    }

    /** Hands over nothing more, even if a read is in progress further up the stack. */
    void stop() {
        stopped = true;
    }

    /** A writer that waits has filled all four quarters, so it is never left waiting by this laziness. */
    private void releaseIfDue() {
        if (position - released >= capacity >> 2) {
            release();
        }
    }

    private void release() {
        released = position;
        WORD.setRelease(control, READ_POSITION, position);
        // Pairs with the fence in RingWriter.findRoom.
        VarHandle.fullFence();
        if ((long) WORD.getAcquire(control, WRITER_WAITS) != 0 && writer != null) {
            WORD.setRelease(control, WRITER_WAITS, 0L);
            writer.ring();
        }
    }
}
