package dev.yonder.contract;

import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A large message's start may go with its offer. Whether a receive is there for it or not, no result may show that. */
class EarlyDataTest {
    private static final int[] SIZES = {0, 16_385, 65_536, 70_001, 262_144, 262_145, 600_000};

    @OnEveryMedium
    void promptAndLateReceivesInAnyOrderGetEveryByte(Medium medium) {
        medium.run(2, job -> {
            Random plan = new Random(3);
            try (Arena shared = Arena.ofShared();
                    Arena confined = Arena.ofConfined()) {
                List<MemorySegment> rooms = List.of(
                        MemorySegment.ofArray(new byte[600_000]), shared.allocate(600_000), confined.allocate(600_000));
                for (int round = 0; round < 60; round++) {
                    int bytes = SIZES[plan.nextInt(SIZES.length)];
                    MemorySegment data = random(round, bytes);
                    MemorySegment source = rooms.get(plan.nextInt(3)).asSlice(0, bytes);
                    MemorySegment into = rooms.get(plan.nextInt(2)).asSlice(0, bytes);
                    boolean prompt = plan.nextInt(4) > 0;
                    if (job.rank() == 0) {
                        job.barrier();
                        job.sendSynchronous(1, 0, source.copyFrom(data));
                        source.fill((byte) 0);
                    } else {
                        TimedReceives.afterBarrier(job, into.fill((byte) 0), prompt);
                        assertThat(into.mismatch(data)).isEqualTo(-1);
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void aReceiveThatWaitsAgainSavesTheSenderItsSecondStep(Medium medium) {
        assumeTrue(medium != Medium.OPTIMISTIC, "an offer that may be refused goes alone");
        Job.runInProcess(2, medium.options().with("yonder.message.eager", "16k"), job -> {
            MemorySegment data = random(1, 20_000);
            List<Long> framesAtOnce = new ArrayList<>();
            for (int round = 0; round < 2; round++) {
                Request<?> request = job.rank() == 1 ? job.receiveAsync(0, 0, data) : null;
                job.barrier();
                if (job.rank() == 0) {
                    long[] frames = new long[1];
                    request = Faults.withoutProgress(job, () -> {
                        long before = Faults.framesSent(job, _ -> true);
                        Request<?> send = job.sendAsync(1, 0, data);
                        frames[0] = Faults.framesSent(job, _ -> true) - before;
                        return send;
                    });
                    framesAtOnce.add(frames[0]);
                }
                request.await();
            }
            if (job.rank() == 0) {
                assertThat(framesAtOnce.getLast()).isGreaterThan(framesAtOnce.getFirst());
            }
        });
    }
}
