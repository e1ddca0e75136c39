package dev.yonder.simulated;

import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A random program with pools that keep running out, in which one rank may die at a random step. Every result is right, or
 * else the call names the dead rank; and the survivors regroup. {@code -Dchaos.seeds=N} runs more seeds.
 */
class ChaosTest {
    private static final int STEPS = 12;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("chaos.seeds", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRunEndsInTheRightResultOrNamesTheDeadRank(long seed) {
        Random choices = new Random(seed * 7919);
        int size = 2 + choices.nextInt(4);
        int victim = choices.nextInt(4) == 0 ? -1 : choices.nextInt(size);
        int fatalStep = choices.nextInt(STEPS);
        JobOptions options = Medium.SIM
                .options()
                .with("yonder.sim.seed", Long.toString(seed))
                .with("yonder.flow.policy", choices.nextBoolean() ? "credits" : "optimistic")
                .with("yonder.message.eager", "256")
                .with("yonder.message.pack", "4k")
                .with("yonder.flow.peer", "2k")
                .with("yonder.flow.pool", "2k");
        AtomicInteger survivors = new AtomicInteger();
        Job.runInProcess(size, options, job -> {
            try {
                work(job, seed, job.rank() == victim ? fatalStep : -1);
                assertThat(victim).isNegative();
            } catch (PeerFailedException e) {
                assertThat(e.rank()).isEqualTo(victim);
            }
            try (Team rest = job.shrink()) {
                assertThat(rest.allReduceLong(Op.SUM, 1)).isEqualTo(victim < 0 ? size : size - 1);
            }
            survivors.incrementAndGet();
        });
        assertThat(survivors).hasValue(victim < 0 ? size : size - 1);
    }

    private static void work(Job job, long seed, int fatalStep) {
        Random steps = new Random(seed);
        int next = (job.rank() + 1) % job.size();
        int previous = (job.rank() + job.size() - 1) % job.size();
        long[] heard = {0};
        ActiveMessage count = ActiveMessage.register(job, "count", message -> heard[0]++);
        ActiveMessage echo = ActiveMessage.register(job, "echo", message -> message.reply(message.payload()));
        Window window = Window.allocate(job, 8192);
        long counted = 0;
        long increments = 0;
        for (int step = 0; step < STEPS; step++) {
            MemorySegment data = random(step, 1 + steps.nextInt(4000));
            MemorySegment into = MemorySegment.ofArray(new byte[(int) data.byteSize()]);
            if (step == fatalStep) {
                count.sendAsync(next, data);
                window.put(next, 64, data);
                Faults.kill(job);
            }
            switch (steps.nextInt(5)) {
                case 0 -> into.copyFrom(echo.call(next, data).await());
                case 1 ->
                    job.broadcast(step % job.size(), job.rank() == step % job.size() ? into.copyFrom(data) : into);
                case 2 -> {
                    window.put(next, 64, data);
                    window.fence();
                    window.get(previous, 64, into);
                    window.fence();
                }
                case 3 -> {
                    for (int i = 0; i < 60; i++, counted++) {
                        count.send(next, longs(i));
                    }
                    into.copyFrom(data);
                }
                default -> {
                    try (Epoch _ = window.lock(0)) {
                        window.putLong(0, 0, window.getLong(0, 0) + 1);
                    }
                    increments += job.size();
                    into.copyFrom(data);
                }
            }
            assertThat(into.mismatch(data)).isEqualTo(-1);
        }
        job.quiesce();
        window.fence();
        assertThat(heard[0]).isEqualTo(counted);
        assertThat(window.getLong(0, 0)).isEqualTo(increments);
    }
}
