package dev.yonder.internal.transport.shm;

import static dev.yonder.internal.transport.shm.RingFormat.ENDED;
import static dev.yonder.internal.transport.shm.RingFormat.HEADER_BYTES;
import static dev.yonder.internal.transport.shm.RingFormat.POLLED;
import static dev.yonder.internal.transport.shm.RingFormat.READ_POSITION;
import static dev.yonder.internal.transport.shm.RingFormat.WRITER_WAITS;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Receiver;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The reading end of a ring. */
final class RingReader {
    /** Outcomes of {@link #read}: there was no record; some were read; and the receiver wants no more for now. */
    static final int EMPTY = 0;

    static final int READ = 1;
    static final int ENOUGH = 2;

    private final RawMemory records;
    private final RawMemory control;
    private final Receiver receiver;
    private final Fragments.Joiner fragments;
    private final @Nullable Doorbell writer;
    private final long mask;
    private final int lapShift;
    private final int gapBytes;

    private long position;
    private long released;
    private long positionAtLastLook;
    private boolean polled;
    private boolean stopped;

    /** Makes a reader. The writer's doorbell is missing if the writer was gone before it was noticed. */
    RingReader(
            RawMemory records,
            RawMemory control,
            Receiver receiver,
            Fragments.Joiner fragments,
            @Nullable Doorbell writer) {
        this.records = records;
        this.control = control;
        this.receiver = receiver;
        this.fragments = fragments;
        this.writer = writer;
        this.mask = records.segment().byteSize() - 1;
        this.lapShift = Long.numberOfTrailingZeros(mask + 1);
        this.gapBytes = RingFormat.gapBytes(mask + 1);
    }

    /** Hands over messages in place, until the ring is empty, the receiver has enough, or a lap has been read. */
    int read() {
        long first = position;
        for (long word = nextWord(); isReady(word); word = nextWord()) {
            if (!handOver(word)) {
                return ENOUGH;
            }
            if (position - first > mask) {
                break;
            }
        }
        return position == first ? EMPTY : READ;
    }

    private boolean handOver(long word) {
        long start = (position & mask) + HEADER_BYTES;
        int id = RingFormat.id(word);
        int length = RingFormat.length(word);
        position =
                id == RingFormat.PADDING ? (position | mask) + 1 : position + RingFormat.recordBytes(length, gapBytes);
        boolean more = (id < RingFormat.PADDING && start + length <= mask + 1)
                ? receiver.receive(id, records, start, length)
                : takeOwn(id, start, length);
        // Free space is published only a quarter of the ring at a time. No message needs so much that this could block
        // its writer.
        if (position - released > mask >> 2) {
            release();
        }
        return more;
    }

    private boolean takeOwn(int id, long start, int length) {
        boolean valid = start + length <= mask + 1
                && (id == RingFormat.PADDING
                        || (id == RingFormat.FRAGMENT && fragments.add(records, start, length, receiver)));
        if (!valid) {
            stop();
            receiver.garbled("has the bad record " + id + " of " + length + " bytes");
        }
        return true;
    }

    private void release() {
        released = position;
        control.putLongRelease(READ_POSITION, position);
        // Pairs with the fence in RingWriter.findRoom.
        VarHandle.fullFence();
        if (control.getLongAcquire(WRITER_WAITS) != 0 && writer != null) {
            control.putLongRelease(WRITER_WAITS, 0);
            writer.ring();
        }
    }

    private long nextWord() {
        // Pairs with the releasing store in RingWriter.flush.
        return records.getLongAcquire(position & mask);
    }

    private boolean isReady(long word) {
        return RingFormat.isReady(word, position >>> lapShift) && !stopped;
    }

    boolean hasNext() {
        return isReady(nextWord());
    }

    /** Whether the writer has announced the end. Records before it may still be unread. */
    boolean hasEnded() {
        return control.getLongAcquire(ENDED) == RingFormat.FINISHED;
    }

    /** Whether the writer takes this rank for dead. */
    boolean isGivenUp() {
        return control.getLongAcquire(ENDED) == RingFormat.GIVEN_UP;
    }

    boolean isPolled() {
        return polled;
    }

    /**
     * Tells the writer whether this ring is polled, and so needs no notices. After passing false, check the ring once
     * more.
     */
    void setPolled(boolean value) {
        polled = value;
        control.putLongRelease(POLLED, value ? 1 : 0);
        // Pairs with the fence in RingWriter.tellReader.
        VarHandle.fullFence();
    }

    /** Whether nothing has been read since the last call. */
    boolean wasQuiet() {
        boolean quiet = position == positionAtLastLook;
        positionAtLastLook = position;
        return quiet;
    }

    /** Hands over nothing more, even if a read is in progress further up the stack. */
    void stop() {
        stopped = true;
        fragments.drop();
    }
}
