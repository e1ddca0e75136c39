package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.data.Op;
import dev.yonder.error.MessageTooLargeException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Lone messages leave at once, and those of a burst travel together. No order and no result may show that. */
class MixedTrafficTest {
    private static final int[] SIZES = {0, 1, 8, 8, 8, 24, 100, 4064, 4090, 5000};

    @OnEveryMedium
    void loneMessagesBurstsAndCollectivesKeepTheirOrder(Medium medium) {
        medium.run(2, job -> {
            Random plan = new Random(7);
            MemorySegment buffer = Arena.ofAuto().allocate(5000);
            byte stamp = 0;
            for (int round = 0; round < 300; round++) {
                int sender = plan.nextInt(2);
                int bytes = SIZES[plan.nextInt(SIZES.length)];
                int tag = plan.nextInt(2);
                boolean async = plan.nextBoolean();
                for (int count = 1 + plan.nextInt(plan.nextInt(20) == 0 ? 300 : 3); count > 0; count--) {
                    MemorySegment data = buffer.asSlice(0, bytes).fill(++stamp);
                    if (job.rank() != sender) {
                        assertThat(job.receive(sender, tag, buffer.fill((byte) ~stamp)))
                                .isEqualTo(new Received(sender, tag, bytes));
                        assertThat(data.mismatch(
                                        MemorySegment.ofArray(new byte[bytes]).fill(stamp)))
                                .isEqualTo(-1);
                    } else if (async) {
                        job.sendAsync(1 - sender, tag, data).await();
                    } else {
                        job.send(1 - sender, tag, data);
                    }
                }
                if (plan.nextInt(3) == 0) {
                    assertThat(job.allReduceLong(Op.SUM, round + job.rank())).isEqualTo(2L * round + 1);
                }
            }
        });
    }

    @OnEveryMedium
    void aBurstIsSharedOutAmongReceivesOfEveryKind(Medium medium) {
        medium.run(2, job -> {
            greet(job);
            if (job.rank() == 0) {
                job.barrier();
                List<Request<?>> sends = new ArrayList<>();
                for (long i = 0; i < 6; i++) {
                    sends.add(job.sendAsync(1, 3, MemorySegment.ofArray(new long[] {i})));
                }
                Request.awaitAll(sends);
                return;
            }
            long[][] slots = new long[3][1];
            Request<Received> first = job.receiveAsync(0, 3, MemorySegment.ofArray(slots[0]));
            Request<Received> second = job.receiveAsync(Job.ANY_SOURCE, 3, MemorySegment.ofArray(slots[1]));
            Request<Received> small = job.receiveAsync(0, 3, MemorySegment.ofArray(new byte[4]));
            Request<Received> third = job.receiveAsync(0, Job.ANY_TAG, MemorySegment.ofArray(slots[2]));
            job.barrier();
            Request.awaitAll(first, second, third);
            assertThatThrownBy(small::await).isInstanceOf(MessageTooLargeException.class);
            assertThat(slots).isDeepEqualTo(new long[][] {{0}, {1}, {2}});
            MemorySegment slot = MemorySegment.ofArray(new long[1]);
            for (long i = 3; i < 6; i++) {
                job.receive(0, 3, slot);
                assertThat(slot.get(JAVA_LONG, 0)).isEqualTo(i);
            }
        });
    }

    @OnEveryMedium
    void aRefusedReceiveLeavesTheMessageAndAnEarlierReceiveGoesFirst(Medium medium) {
        medium.run(2, job -> {
            greet(job);
            MemorySegment slot = MemorySegment.ofArray(new byte[8]);
            for (byte i = 0; i < 20; i += (byte) 2) {
                if (job.rank() == 0) {
                    job.receive(1, 0, MemorySegment.NULL);
                    job.send(1, 1, slot.fill(i));
                    job.send(1, 1, slot.fill((byte) (i + 1)));
                    continue;
                }
                MemorySegment early = MemorySegment.ofArray(new byte[8]);
                Request<Received> posted = job.receiveAsync(0, 1, early);
                job.send(0, 0, MemorySegment.NULL);
                assertThatThrownBy(() -> job.receive(0, 1, slot.asReadOnly()))
                        .isInstanceOf(IllegalArgumentException.class);
                assertThatThrownBy(() -> job.receive(0, 1, slot.asSlice(0, 7)))
                        .isInstanceOf(MessageTooLargeException.class);
                job.receive(0, 1, slot);
                posted.await();
                assertThat(early.get(JAVA_BYTE, 7)).isEqualTo(i);
                assertThat(slot.get(JAVA_BYTE, 7)).isEqualTo((byte) (i + 1));
            }
        });
    }

    private static void greet(Job job) {
        job.barrier();
        job.barrier();
    }
}
