package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.RingFormat.ENDED;
import static dev.yonder.internal.transport.shm.RingFormat.HEADER_BYTES;
import static dev.yonder.internal.transport.shm.RingFormat.POLLED;
import static dev.yonder.internal.transport.shm.RingFormat.READ_POSITION;
import static dev.yonder.internal.transport.shm.RingFormat.WRITER_WAITS;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Link;
import java.lang.invoke.VarHandle;

/**
 * The writing end of a ring. It holds back the ready word of the first record of a batch until {@link #flush}, so a
 * reader that polls does not take the cache lines away while they are being filled.
 */
final class RingWriter {
    /** Small batches let the reader work beside the writer. */
    private static final int BATCH_BYTES = 512;

    /** Taking more lines than a batch of this size has holds up the rank's next receive for longer than it saves. */
    private static final int MOST_AHEAD_BYTES = 256;

    private static final int LINE_BYTES = 64;

    final RawMemory records;

    private final RawMemory control;
    private final Doorbell reader;
    private final int slot;
    private final long mask;
    private final int lapShift;
    private final int gapBytes;

    private long position;

    /** The position up to which the reader can see the records. */
    private long published;

    private long heldBackWord;

    /** The position up to which the ring is known to be free, which saves looking at the reader's cache line. */
    private long limit;

    /** Whether the room behind the position may hold a message that has yet to be committed. */
    private boolean claimed;

    RingWriter(RawMemory records, RawMemory control, Doorbell reader, int slot) {
        this.records = records;
        this.control = control;
        this.reader = reader;
        this.slot = slot;
        this.limit = records.segment().byteSize();
        this.mask = limit - 1;
        this.lapShift = Long.numberOfTrailingZeros(limit);
        this.gapBytes = RingFormat.gapBytes(limit);
    }

    /**
     * The longest message that always fits. The reader may not have released a quarter of the ring, and a record may
     * need as much padding as its own size.
     */
    int longestMessage() {
        return (int) ((mask + 1) / 8 * 3 & -RingFormat.ALIGNMENT) - HEADER_BYTES - gapBytes;
    }

    /** Gives the offset of room in {@link #records}, or {@link Link#NO_ROOM}. */
    long claim(int bytes) {
        int size = RingFormat.recordBytes(bytes, gapBytes);
        long start = position & mask;
        claimed = true;
        return position + size <= limit && start + size <= mask + 1 ? start + HEADER_BYTES : makeRoom(size);
    }

    private long makeRoom(int size) {
        long rest = mask + 1 - (position & mask);
        long padding = size > rest ? rest : 0;
        if (position + padding + size > limit && !findRoom(position + padding + size)) {
            return Link.NO_ROOM;
        }
        if (padding > 0) {
            append(RingFormat.PADDING, 0, padding);
            claimed = true;
        }
        return (position & mask) + HEADER_BYTES;
    }

    private boolean findRoom(long end) {
        if (refreshLimit() >= end) {
            return true;
        }
        flush();
        if (control.getLongAcquire(WRITER_WAITS) == 0) {
            control.putLongRelease(WRITER_WAITS, 1);
        }
        // Pairs with the fence in RingReader.release: we see its position, or it sees that we wait.
        VarHandle.fullFence();
        return refreshLimit() >= end;
    }

    private long refreshLimit() {
        limit = control.getLongAcquire(READ_POSITION) + mask + 1;
        return limit;
    }

    void commit(int id, int bytes) {
        append(id, bytes, RingFormat.recordBytes(bytes, gapBytes));
    }

    private void append(int id, int bytes, long size) {
        long word = RingFormat.readyWord(position >>> lapShift, id, bytes);
        long next = position + size;
        // The reader checks the next record's word, where an earlier lap's payload could look like a ready word. So
        // clear it. If the ring is full, the word belongs to an unread record of the previous lap, does not look ready,
        // and stays.
        if (RingFormat.isReady(records.getLong(next & mask), next >>> lapShift)) {
            records.putLong(next & mask, 0);
        }
        if (position == published) {
            heldBackWord = word;
        } else {
            records.putLong(position & mask, word);
        }
        position = next;
        claimed = false;
        if (next - published >= BATCH_BYTES) {
            flush();
        }
    }

    boolean hasUnsent() {
        return position != published;
    }

    /** Shows the reader all that was committed, and tells whether that was anything. */
    boolean flush() {
        if (position == published) {
            return false;
        }
        // Pairs with the acquiring load in RingReader.nextWord.
        records.putLongRelease(published & mask, heldBackWord);
        long batchBytes = position - published;
        published = position;
        tellReader();
        if (batchBytes <= MOST_AHEAD_BYTES && !claimed) {
            takeLinesAhead(batchBytes);
        }
        return true;
    }

    /**
     * Writes to the free cache lines that another such batch would fill, while this rank probably waits for an answer. The reader has
     * them from the last lap, and taking them later would delay that batch. The line that the reader polls is left alone.
     */
    private void takeLinesAhead(long batchBytes) {
        long first = (position & -LINE_BYTES) + LINE_BYTES;
        long last = Math.min(first + batchBytes, limit - LINE_BYTES);
        for (long line = first; line <= last; line += LINE_BYTES) {
            records.putLong(line & mask, 0);
        }
    }

    /** Announces that nothing follows what has been committed. */
    void end() {
        flush();
        control.putLongRelease(ENDED, RingFormat.FINISHED);
        tellReader();
    }

    /**
     * Tells the reader that it is taken for dead. This uses the control block, because a paused reader's ring may be
     * full.
     */
    void giveUp() {
        control.putLongRelease(ENDED, RingFormat.GIVEN_UP);
    }

    private void tellReader() {
        // Pairs with the fences in RingReader.setPolled and Doorbell.arm: the reader's next look finds the records, or
        // we see that it has stopped looking.
        VarHandle.fullFence();
        if (control.getLongAcquire(POLLED) == 0) {
            reader.leaveNotice(slot);
        }
        reader.wakeIfArmed();
    }
}
