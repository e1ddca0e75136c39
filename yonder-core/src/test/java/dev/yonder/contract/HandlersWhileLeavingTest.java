package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.internal.runtime.Faults;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Tag;

/** The handlers of the first three ranks send on among themselves while all ranks leave, or die. */
class HandlersWhileLeavingTest {
    private static final int SURVIVORS = 3;

    @OnEveryMedium
    void aChainOfHandlersOutlastsDeaths(Medium medium) {
        AtomicInteger handled = new AtomicInteger();
        onceAllHaveTheChain(medium, handled, (job, chain) -> {
            if (job.rank() == SURVIVORS) {
                Faults.kill(job);
            } else if (job.rank() > SURVIVORS) {
                // This one dies while the others count.
                Faults.killAfterFrames(job, 12);
            } else if (job.rank() == 0) {
                chain.send(1, longs(99));
            }
        });
        assertThat(handled).hasValue(100);
    }

    /** A death in the last step lets some ranks through, while others have to ask each other. */
    @OnEveryMedium
    @Tag("soak")
    void aDeathAtAnyStepOfLeavingHoldsNoOne(Medium medium) {
        for (int step = 1; step <= 12; step++) {
            int frames = step;
            AtomicInteger handled = new AtomicInteger();
            onceAllHaveTheChain(medium, handled, (job, chain) -> {
                if (job.rank() == SURVIVORS) {
                    Faults.killAfterFrames(job, frames);
                } else if (job.rank() == 0) {
                    chain.send(1, longs(1));
                }
            });
            assertThat(handled).hasValue(2);
        }
    }

    /** Ranks 1 and 2 first meet as they leave, and the last messages between them may never be acknowledged. */
    @OnEveryMedium
    void aChainBetweenRanksThatMeetWhileLeavingEnds(Medium medium) {
        for (int repeat = 0; repeat < 5; repeat++) {
            AtomicInteger handled = new AtomicInteger();
            medium.run(SURVIVORS + 2, job -> {
                ActiveMessage chain = chain(job, handled);
                if (job.rank() == 0) {
                    chain.send(1, longs(29));
                }
            });
            assertThat(handled).hasValue(30);
        }
    }

    private static void onceAllHaveTheChain(Medium medium, AtomicInteger handled, BiConsumer<Job, ActiveMessage> rest) {
        CountDownLatch registered = new CountDownLatch(SURVIVORS + 2);
        medium.run(SURVIVORS + 2, job -> {
            ActiveMessage chain = chain(job, handled);
            registered.countDown();
            registered.await();
            rest.accept(job, chain);
        });
    }

    private static ActiveMessage chain(Job job, AtomicInteger handled) {
        return ActiveMessage.register(job, "chain", message -> {
            handled.incrementAndGet();
            long hops = longAt(message.payload(), 0);
            if (hops > 0) {
                message.send((job.rank() + 1) % SURVIVORS, longs(hops - 1));
            }
        });
    }
}
