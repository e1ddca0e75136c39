package dev.yonder.cli.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Message;
import dev.yonder.data.Op;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;

/** A job in which all other ranks send to rank 0 as fast as they may, while its handler keeps pausing. */
final class Flood {
    private static final int MESSAGES_BETWEEN_PAUSES = 10_000;
    private static final long PAUSE_NANOS = 2_000_000;

    /** A message has from 2 to this many longs: its number, and then noise. */
    private static final int MOST_WORDS = 9;

    private final long[] next;
    private long handled;
    private long misplaced;
    private long checksum;

    private Flood(int ranks) {
        next = new long[ranks];
    }

    static void main(String[] arguments) {
        Job.run(job -> new Flood(job.size()).run(job, Long.parseLong(arguments[0])));
    }

    /** Memory is compared with that after the first fifth, by which time pools are full and the code is compiled. */
    private void run(Job job, long total) throws IOException {
        long share = job.rank() == 0 ? 0 : (total + job.rank() - 1) / (job.size() - 1);
        try (ActiveMessage flood = ActiveMessage.register(job, "flood", this::handle)) {
            long sent = send(job, flood, 0, share / 5);
            job.quiesce();
            long early = Footprint.peakResidentKibibytes();
            sent += send(job, flood, share / 5, share);
            job.quiesce();
            long late = Footprint.peakResidentKibibytes();
            long expected = job.allReduceLong(Op.SUM, sent);
            if (job.rank() == 0) {
                IO.println("handled " + handled + ", misplaced " + misplaced + ", checksum off by "
                        + (checksum - expected));
            }
            IO.println("resident " + job.rank() + " " + early + " " + late);
        }
    }

    private static long send(Job job, ActiveMessage flood, long from, long to) {
        MemorySegment buffer = Arena.global().allocate(JAVA_LONG, MOST_WORDS);
        long sum = 0;
        for (long number = from; number < to; number++) {
            MemorySegment payload = buffer.asSlice(0, (2 + number % (MOST_WORDS - 1)) * Long.BYTES);
            payload.set(JAVA_LONG, 0, number);
            for (long word = 1; word < payload.byteSize() / Long.BYTES; word++) {
                payload.setAtIndex(JAVA_LONG, word, (number * MOST_WORDS + word) * 0x9e3779b97f4a7c15L + job.rank());
            }
            sum += digest(job.rank(), payload);
            flood.send(0, payload);
        }
        return sum;
    }

    private void handle(Message message) {
        if (message.payload().get(JAVA_LONG, 0) != next[message.source()]++) {
            misplaced++;
        }
        checksum += digest(message.source(), message.payload());
        if (++handled % MESSAGES_BETWEEN_PAUSES == 0) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private static long digest(int source, MemorySegment payload) {
        long digest = source;
        for (long offset = 0; offset < payload.byteSize(); offset += Long.BYTES) {
            digest = Long.rotateLeft((digest ^ payload.get(JAVA_LONG, offset)) * 0xff51afd7ed558ccdL, 29);
        }
        return digest;
    }
}
