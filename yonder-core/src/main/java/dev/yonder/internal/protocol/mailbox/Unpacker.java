package dev.yonder.internal.protocol.mailbox;

import dev.yonder.internal.memory.CollectedMemory;
import dev.yonder.internal.memory.Loan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** Reads one round's {@link RecordFormat} from one sender, and lets go of each batch that it has read. Not thread-safe. */
public final class Unpacker {
    /** A larger record is freed as soon as it has been read. */
    private static final long LARGEST_COLLECTED_BYTES = 1 << 20;

    private final int source;
    private final ArrayDeque<long[]> batches = new ArrayDeque<>(2);
    private long[] words = {};
    private MemorySegment view = MemorySegment.NULL;
    private int at;
    private long recordBytes;
    private int leftInRun;

    Unpacker(int source) {
        this.source = source;
    }

    void add(long[] batch) {
        batches.addLast(batch);
    }

    /** The sender's rank in the team. */
    public int source() {
        return source;
    }

    /** Moves to the next record, which must then be read, and tells whether there is one. */
    public boolean advance() {
        if (leftInRun == 0) {
            if (at == words.length && batches.isEmpty()) {
                return false;
            }
            long header = word();
            recordBytes = RecordFormat.bytes(header);
            leftInRun = RecordFormat.count(header);
        }
        leftInRun--;
        return true;
    }

    public long readLong() {
        if (recordBytes != Long.BYTES) {
            throw new IllegalStateException(
                    "rank " + source + " sent a record of " + recordBytes + " bytes, which is not a long");
        }
        return word();
    }

    /** Gives the record in an array of its own. */
    public byte[] readBytes() {
        byte[] record = new byte[Math.toIntExact(recordBytes)];
        for (int done = 0; done < record.length; ) {
            refill();
            int bytes = (int) Math.min(record.length - done, (long) (words.length - at) * Long.BYTES);
            MemorySegment.copy(
                    MemorySegment.ofArray(words), (long) at * Long.BYTES, MemorySegment.ofArray(record), done, bytes);
            at += Math.ceilDiv(bytes, Long.BYTES);
            done += bytes;
        }
        return record;
    }

    /** Lends the record, aligned to 8 bytes. The caller recalls the loan. */
    public Loan read() {
        if (recordBytes <= (long) (words.length - at) * Long.BYTES) {
            if (!view.isNative()) {
                // Copy the batch off the heap, because only a native segment is both aligned and viewable as a
                // ByteBuffer. Readers of longs never get here.
                view = CollectedMemory.alone(view.byteSize()).copyFrom(view);
            }
            return Loan.of(take(recordBytes));
        }
        Loan whole = recordBytes <= LARGEST_COLLECTED_BYTES
                ? Loan.of(CollectedMemory.alone(recordBytes))
                : Loan.allocateNative(recordBytes);
        for (long done = 0; done < recordBytes; ) {
            refill();
            MemorySegment piece = take(Math.min(recordBytes - done, (long) (words.length - at) * Long.BYTES));
            MemorySegment.copy(piece, 0, whole.memory(), done, piece.byteSize());
            done += piece.byteSize();
        }
        return whole;
    }

    private MemorySegment take(long bytes) {
        MemorySegment piece = view.asSlice((long) at * Long.BYTES, bytes);
        at += (int) Math.ceilDiv(bytes, Long.BYTES);
        return piece;
    }

    private long word() {
        refill();
        return words[at++];
    }

    private void refill() {
        if (at == words.length) {
            words = batches.removeFirst();
            view = MemorySegment.ofArray(words);
            at = 0;
        }
    }
}
