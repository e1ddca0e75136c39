package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.VICTIM;
import static dev.yonder.cli.faults.RankReports.require;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Message;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

/** Five ranks that go on after the victim's death, and then after that of rank 0, which leads their shrink. */
final class Survivors {
    private static final List<Integer> AFTER_ONE_DEATH = List.of(0, 1, 3, 4);
    private static final List<Integer> AFTER_TWO_DEATHS = List.of(1, 3, 4);
    private static final int HOPS = 100;

    private final BlockingQueue<Integer> deaths = new LinkedBlockingQueue<>();

    void main() {
        RankReports.introduce();
        Job.run(job -> {
            job.onFailure(deaths::add);
            Window window = Window.allocate(job, Long.BYTES);
            ActiveMessage relay = ActiveMessage.register(job, "relay", message -> relay(job, message));
            RankReports.repeatUntilLoss(job::barrier);
            require(deaths.take() == VICTIM, "the listener heard of the victim");
            require(Arrays.equals(job.failedRanks(), new int[] {VICTIM}), "the victim is listed");
            passRound(job, window);
            Team rest = shrinkWhileRankZeroDies(job);
            try (Window fresh = Window.allocate(rest, Long.BYTES)) {
                fresh.accumulateLong(0, 0, Op.SUM, job.rank());
                fresh.fence();
                require(fresh.getLong(0, 0) == 1 + 3 + 4, "a new window works");
            }
            require(Arrays.equals(job.failedRanks(), new int[] {0, VICTIM}), "both are listed");
            if (rest.rank() == 0) {
                relay.send(job.rank(), word(HOPS));
            }
        });
    }

    /** Uses the old team and the old window. */
    private static void passRound(Job job, Window window) {
        int place = AFTER_ONE_DEATH.indexOf(job.rank());
        int next = AFTER_ONE_DEATH.get((place + 1) % AFTER_ONE_DEATH.size());
        int previous = AFTER_ONE_DEATH.get(Math.floorMod(place - 1, AFTER_ONE_DEATH.size()));
        window.putLong(next, 0, 100L + job.rank());
        window.flushAll();
        job.send(next, 0, word(job.rank()));
        MemorySegment word = word(-1);
        job.receive(previous, 0, word);
        require(word.get(JAVA_LONG, 0) == previous, "a message came");
        require(window.local().get(JAVA_LONG, 0) == 100L + previous, "a put came");
        job.send(0, 1, word);
        if (job.rank() == 0) {
            AFTER_ONE_DEATH.forEach(rank -> job.receive(rank, 1, word));
        }
    }

    /** Rank 4 holds the shrink open until the test has killed rank 0 in it. */
    private Team shrinkWhileRankZeroDies(Job job) throws InterruptedException {
        if (job.rank() == 4) {
            require(deaths.take() == 0, "the listener heard of rank 0");
        } else {
            IO.println("shrinking" + job.rank());
        }
        Team rest = job.shrink();
        IO.println("team" + job.rank() + " "
                + IntStream.range(0, rest.size()).map(rest::jobRank).boxed().toList());
        return rest;
    }

    /** A chain of handlers that goes on long after every rank has begun to leave. */
    private static void relay(Job job, Message message) throws InterruptedException {
        long hops = message.payload().get(JAVA_LONG, 0);
        Thread.sleep(2);
        if (hops == 0) {
            IO.println("the chain has ended");
        } else {
            int next = (AFTER_TWO_DEATHS.indexOf(job.rank()) + 1) % AFTER_TWO_DEATHS.size();
            message.send(AFTER_TWO_DEATHS.get(next), word(hops - 1));
        }
    }

    private static MemorySegment word(long value) {
        return MemorySegment.ofArray(new long[] {value});
    }
}
