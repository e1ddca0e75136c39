package dev.yonder.cli.load;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * Jobs of two ranks that send and leave at once. With no arguments this is one job under a launcher. With a count and two
 * addresses, two processes join that many jobs in a row, at a rendezvous.
 */
final class ShortJobs {
    private static final int MOST_MESSAGES = 50;
    private static final int LARGE_BYTES = 100_000;

    private long handled;
    private long lost;

    private ShortJobs() {}

    static void main(String[] arguments) throws IOException {
        ShortJobs jobs = new ShortJobs();
        int count = arguments.length == 0 ? 1 : Integer.parseInt(arguments[0]);
        Footprint early = Footprint.now();
        for (int number = 0; number < count; number++) {
            // With one address, a rank could reach the last job's rendezvous just before it closes.
            JobOptions options = arguments.length == 0
                    ? JobOptions.defaults()
                    : JobOptions.defaults().with("yonder.rendezvous.address", arguments[1 + number % 2]);
            jobs.runOne(options, MOST_MESSAGES - number % MOST_MESSAGES);
            early = number == count / 10 ? Footprint.now() : early;
        }
        IO.println(count + " jobs lost " + jobs.lost + " messages");
        Footprint.now().printGrowthSince(early);
    }

    private void runOne(JobOptions options, int messages) {
        handled = 0;
        try (Job job = Job.join(options)) {
            int other = 1 - job.rank();
            ActiveMessage count = ActiveMessage.register(job, "count", message -> {
                if (isIntact(message.payload(), handled)) {
                    handled++;
                }
            });
            for (int number = 0; number < messages; number++) {
                count.sendAsync(other, message(number));
                if (job.rank() == messages % 2) {
                    job.send(other, 0, message(number));
                }
            }
            for (int number = 0; number < messages && other == messages % 2; number++) {
                lost += isIntact(MemorySegment.ofArray(job.receiveBytes(other, 0)), number) ? 0 : 1;
            }
        }
        lost += messages - handled;
    }

    private static MemorySegment message(long number) {
        return MemorySegment.ofArray(new byte[number % 16 == 7 ? LARGE_BYTES : 1 + 40 * (int) number])
                .fill((byte) number);
    }

    private static boolean isIntact(MemorySegment payload, long number) {
        return payload.mismatch(message(number)) < 0;
    }
}
