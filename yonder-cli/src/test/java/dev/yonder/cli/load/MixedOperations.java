package dev.yonder.cli.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.ActiveMessage;
import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.Mailbox;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Two ranks that make one-sided calls, send messages and meet, in rounds of {@link #OPERATIONS_PER_ROUND} calls each. */
final class MixedOperations {
    private static final int WRITES = 20_000;
    private static final int ACTIVE_MESSAGES = 6_000;
    private static final int TAGGED_MESSAGES = 1_990;
    private static final int OTHER_CALLS = 20;
    private static final int OPERATIONS_PER_ROUND = 2 * WRITES + ACTIVE_MESSAGES + 2 * TAGGED_MESSAGES + OTHER_CALLS;

    private static final long SUM = 0;
    private static final long TICKETS = 8;
    private static final long WORDS = 64;
    private static final int PLACES = 5_000;
    private static final int LARGE_BYTES = PLACES * Long.BYTES;

    private final Job job;
    private final int other;
    private final Window window;
    private final ActiveMessage count;
    private final Mailbox mailbox;
    private final MemorySegment word = Arena.global().allocate(JAVA_LONG);
    private final MemorySegment large = Arena.global().allocate(LARGE_BYTES, Long.BYTES);
    private long handled;
    private long wrong;

    private MixedOperations(Job job) {
        this.job = job;
        this.other = 1 - job.rank();
        this.window = Window.allocate(job, WORDS + LARGE_BYTES);
        this.count = ActiveMessage.register(job, "count", _ -> handled++);
        this.mailbox = Mailbox.open(job);
    }

    static void main(String[] arguments) {
        Job.run(job -> new MixedOperations(job).run(Long.parseLong(arguments[0])));
    }

    /** Memory is compared with that after the first fifth, by which time pools are full and most code is compiled. */
    private void run(long operations) throws IOException {
        long rounds = Math.ceilDiv(operations, 2L * OPERATIONS_PER_ROUND);
        long early = 0;
        for (long round = 0; round < rounds; round++) {
            stream(round);
            converse(round);
            early = round == rounds / 5 ? Footprint.peakResidentKibibytes() : early;
        }
        job.quiesce();
        check(handled, rounds * (ACTIVE_MESSAGES + 2));
        IO.println("wrong " + wrong);
        IO.println("resident " + early + " " + Footprint.peakResidentKibibytes());
    }

    private void stream(long round) {
        for (int i = 0; i < WRITES; i++) {
            window.putLong(other, WORDS + (long) (i % PLACES) * Long.BYTES, round + i);
        }
        for (int i = 0; i < WRITES; i++) {
            window.accumulateLong(other, SUM, Op.SUM, 1);
        }
        for (int i = 0; i < ACTIVE_MESSAGES; i++) {
            count.send(other, word);
        }
        for (int tag = 0; tag < TAGGED_MESSAGES; tag++) {
            word.set(JAVA_LONG, 0, round + tag);
            job.send(other, tag, word);
        }
        for (int tag = 0; tag < TAGGED_MESSAGES; tag++) {
            job.receive(other, tag, word);
            check(word.get(JAVA_LONG, 0), round + tag);
        }
    }

    /** At least {@link #OTHER_CALLS} calls, most of which wait for an answer. */
    private void converse(long round) {
        window.fence();
        window.get(other, WORDS, large);
        check(large.getAtIndex(JAVA_LONG, PLACES - 1), round + WRITES - 1);
        check(window.getLong(job.rank(), SUM), (round + 1) * WRITES);
        try (Epoch _ = window.lock(other)) {
            check(window.fetchAndOpLong(other, TICKETS, Op.SUM, 1), round);
        }
        window.putAsync(other, WORDS, large).await();
        window.flush(other);
        count.send(other, large);
        count.call(other, word).await();
        for (int i = 0; i < 8; i++) {
            mailbox.sendLong(other, round);
        }
        mailbox.exchangeLongs((_, record) -> check(record, round));
        check(job.allReduceLong(Op.SUM, round), 2 * round);
    }

    private void check(long actual, long expected) {
        wrong += actual == expected ? 0 : 1;
    }
}
