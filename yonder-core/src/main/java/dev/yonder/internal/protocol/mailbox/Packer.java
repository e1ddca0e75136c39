package dev.yonder.internal.protocol.mailbox;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/** Writes one round's {@link RecordFormat} for one receiver, and hands on each batch as it fills. Not thread-safe. */
final class Packer {
    private static final int FIRST_WORDS = 8;
    private static final int NO_RUN = -1;

    private final int batchWords;
    private final Consumer<MemorySegment> onBatch;
    private long[] words = new long[FIRST_WORDS];
    private int used;
    /** The index of the current run's header, or NO_RUN if that is not in this batch. */
    private int run = NO_RUN;

    /** The consumer owns each batch that it is given. */
    Packer(int batchWords, Consumer<MemorySegment> onBatch) {
        this.batchWords = batchWords;
        this.onBatch = onBatch;
    }

    void add(long value) {
        count(Long.BYTES);
        makeRoom();
        words[used++] = value;
    }

    void add(MemorySegment record) {
        count(record.byteSize());
        for (long done = 0; done < record.byteSize(); ) {
            makeRoom();
            long bytes = Math.min(record.byteSize() - done, (long) (words.length - used) * Long.BYTES);
            if (bytes % Long.BYTES == 0) {
                MemorySegment.copy(record, JAVA_LONG_UNALIGNED, done, words, used, (int) bytes / Long.BYTES);
            } else {
                MemorySegment.copy(record, done, MemorySegment.ofArray(words), (long) used * Long.BYTES, bytes);
            }
            used += (int) Math.ceilDiv(bytes, Long.BYTES);
            done += bytes;
        }
    }

    private void count(long bytes) {
        if (run == NO_RUN
                || RecordFormat.bytes(words[run]) != bytes
                || RecordFormat.count(words[run]) == RecordFormat.LONGEST_RUN) {
            makeRoom();
            run = used++;
            words[run] = bytes;
        }
        words[run] += RecordFormat.ONE;
    }

    private void makeRoom() {
        if (used < words.length) {
            return;
        }
        if (used < batchWords) {
            words = Arrays.copyOf(words, Math.min(2 * used, batchWords));
            return;
        }
        finish();
        words = new long[batchWords];
        used = 0;
        run = NO_RUN;
    }

    /** Hands on the last batch. */
    void finish() {
        onBatch.accept(MemorySegment.ofArray(words).asSlice(0, (long) used * Long.BYTES));
    }
}
