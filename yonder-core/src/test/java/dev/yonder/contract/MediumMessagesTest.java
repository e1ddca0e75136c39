package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.Job;
import dev.yonder.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Messages between the eager limit and four times as much go unasked or by rendezvous, as there is room. */
class MediumMessagesTest {
    private static byte[] message(int seed, int bytes) {
        byte[] data = new byte[bytes];
        new Random(seed).nextBytes(data);
        return data;
    }

    @OnEveryMedium
    void oneGoesBeforeItsReceiveUnlessTheLimitIsSet(Medium medium) {
        assumeTrue(medium != Medium.OPTIMISTIC, "there is no credit to spare");
        for (String limit : List.of("auto", "16k")) {
            Job.runInProcess(2, medium.options().with("yonder.message.eager", limit), job -> {
                byte[] data = message(1, 20_000);
                job.sendAndReceive(1 - job.rank(), 0, new byte[0], 1 - job.rank(), 0, new byte[0]);
                if (job.rank() == 0) {
                    Request<?> send = job.sendAsync(1, 1, data);
                    assertThat(send.isDone()).isEqualTo(limit.equals("auto"));
                    job.barrier();
                    send.await();
                } else {
                    job.barrier();
                    assertThat(job.receiveBytes(0, 1)).isEqualTo(data);
                }
            });
        }
    }

    @OnEveryMedium
    void farMoreThanThePoolHoldsCanBeReceivedLastFirst(Medium medium) {
        int count = 400;
        Job.runInProcess(2, medium.options().with("yonder.flow.pool", "2m"), job -> {
            if (job.rank() == 0) {
                List<Request<?>> sends = new ArrayList<>();
                for (int tag = 0; tag < count; tag++) {
                    sends.add(job.sendAsync(1, tag, message(tag, 20_000 + tag)));
                }
                Request.awaitAll(sends);
            } else {
                for (int tag = count - 1; tag >= 0; tag--) {
                    assertThat(job.receiveBytes(0, tag)).isEqualTo(message(tag, 20_000 + tag));
                }
            }
        });
    }

    @OnEveryMedium
    void theyKeepTheirOrderAmongOtherSizesWhicheverWayTheyGo(Medium medium) {
        int[] sizes = {8, 16_384, 16_385, 32_768, 49_152, 50_177, 65_536, 65_537};
        medium.run(3, job -> {
            Random plan = new Random(5);
            for (int i = 0; i < 300; i++) {
                byte[] data = message(i, sizes[plan.nextInt(sizes.length)]);
                if (job.rank() > 0) {
                    job.send(0, 0, data);
                } else {
                    assertThat(job.receiveBytes(1, 0)).isEqualTo(data);
                    assertThat(job.receiveBytes(2, 0)).isEqualTo(data);
                }
            }
        });
    }
}
