package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Messages between the eager limit and 256 KiB go unasked or by rendezvous, as there is room. */
class MediumMessagesTest {
    private static byte[] message(int seed, int bytes) {
        byte[] data = new byte[bytes];
        new Random(seed).nextBytes(data);
        return data;
    }

    @OnEveryMedium
    void aRepeatedOneGoesBeforeItsReceiveUnlessTheLimitIsSet(Medium medium) {
        assumeTrue(medium != Medium.OPTIMISTIC, "that policy has no medium messages");
        for (String limit : List.of("auto", "16k")) {
            Job.runInProcess(2, medium.options().with("yonder.message.eager", limit), job -> {
                byte[] data = message(1, 20_000);
                int wentAtOnce = 0;
                for (int round = 0; round < 20; round++) {
                    if (job.rank() == 0) {
                        Request<?> send = job.sendAsync(1, 1, data);
                        wentAtOnce += send.isDone() ? 1 : 0;
                        job.barrier();
                        send.await();
                    } else {
                        job.barrier();
                        assertThat(job.receiveBytes(0, 1)).isEqualTo(data);
                    }
                }
                assertThat(wentAtOnce > 0).isEqualTo(job.rank() == 0 && limit.equals("auto"));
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
    void unreceivedOnesLeaveSmallMessagesAllTheirRoom(Medium medium) {
        assumeTrue(medium != Medium.OPTIMISTIC, "that policy gives a sender no room of its own");
        Job.runInProcess(2, medium.options().with("yonder.flow.pool", "512k"), job -> {
            int small = (512 + 128) / 16 - 2;
            if (job.rank() == 0) {
                job.send(1, 3, message(0, 32 << 10));
                List<Request<?>> sends = new ArrayList<>();
                for (int i = 0; i < 3; i++) {
                    sends.add(job.sendAsync(1, 0, message(i, 32 << 10)));
                }
                for (int i = 0; i < small; i++) {
                    job.send(1, 1, message(i, 16 << 10));
                }
                job.send(1, 2, new byte[0]);
                Request.awaitAll(sends);
            } else {
                job.receiveBytes(0, 3);
                job.receiveBytes(0, 2);
                for (int i = 0; i < 3 + small; i++) {
                    assertThat(job.receiveBytes(0, Team.ANY_TAG))
                            .isEqualTo(i < 3 ? message(i, 32 << 10) : message(i - 3, 16 << 10));
                }
            }
        });
    }

    @OnEveryMedium
    void theyKeepTheirOrderAmongOtherSizesWhicheverWayTheyGo(Medium medium) {
        int[] sizes = {8, 16_384, 16_385, 32_768, 49_152, 50_177, 65_536, 65_537, 262_144, 262_145};
        medium.run(3, job -> {
            Random plan = new Random(5);
            for (int i = 0; i < 300; i++) {
                byte[] data = message(i, sizes[plan.nextInt(sizes.length)]);
                if (job.rank() == 1) {
                    job.send(0, 0, data);
                } else if (job.rank() == 2) {
                    job.sendAsync(0, 0, data).await();
                } else {
                    assertThat(job.receiveBytes(1, 0)).isEqualTo(data);
                    assertThat(job.receiveBytes(2, 0)).isEqualTo(data);
                }
            }
        });
    }
}
