package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.require;

import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A sound job. It takes locks, passes large messages and reduces until its input ends, and checks every result. The
 * argument is its rest between rounds, in milliseconds.
 */
final class Workers {
    private static final int LARGE = 4 << 20;

    void main(String[] arguments) {
        RankReports.introduce();
        Thread input = Thread.ofPlatform().daemon().start(IO::readln);
        Job.run(job -> {
            Window counter = Window.allocate(job, Long.BYTES);
            MemorySegment buffers = Arena.global().allocate(2L * LARGE);
            long rounds = 0;
            do {
                work(job, counter, buffers.asSlice(0, LARGE), buffers.asSlice(LARGE), rounds++);
                if (rounds == 1) {
                    RankReports.ready();
                }
                Thread.sleep(Long.parseLong(arguments[0]));
            } while (job.allReduceLong(Op.MAX, input.isAlive() ? 1 : 0) == 1);
            require(counter.getLong(0, 0) == rounds * job.size(), "no update was lost");
            IO.println("right" + job.rank());
        });
    }

    private static void work(Job job, Window counter, MemorySegment out, MemorySegment in, long round) {
        try (Epoch _ = counter.lock(0)) {
            counter.putLong(0, 0, counter.getLong(0, 0) + 1);
        }
        var sending = job.sendAsync((job.rank() + 1) % job.size(), 0, out.fill((byte) (round + 1)));
        job.receive(Math.floorMod(job.rank() - 1, job.size()), 0, in);
        sending.await();
        require(in.mismatch(out) < 0, "the message of round " + round + " came whole");
    }
}
