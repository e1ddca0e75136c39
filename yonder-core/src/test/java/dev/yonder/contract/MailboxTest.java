package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Mailbox;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

class MailboxTest {
    private static final int[] SIZES = {0, 0, 1, 8, 8, 13, 13, 16_384, 5, 70_001, 0};

    @OnEveryMedium
    void deliversRecordsOfAnySizeInOrder(Medium medium) {
        for (int ranks : new int[] {1, 3}) {
            medium.run(ranks, job -> {
                try (Mailbox mailbox = Mailbox.open(job)) {
                    for (int i = 0; i < SIZES.length * ranks; i++) {
                        mailbox.send(i % ranks, Payloads.random(job.rank() + i / ranks, SIZES[i / ranks]));
                    }
                    int[] seen = {0};
                    long total = mailbox.exchange((source, record) -> {
                        int index = seen[0] % SIZES.length;
                        assertThat(source).isEqualTo(seen[0]++ / SIZES.length);
                        assertThat(record.mismatch(Payloads.random(source + index, SIZES[index])))
                                .isEqualTo(-1);
                    });
                    assertThat(seen[0]).isEqualTo(SIZES.length * ranks);
                    assertThat(total).isEqualTo((long) seen[0] * ranks);
                }
            });
        }
    }

    @OnEveryMedium
    void roundsNeverMixAndTheTotalEndsTheLoop(Medium medium) {
        long rounds = 20;
        int records = 3_000;
        medium.run(5, job -> {
            try (Mailbox mailbox = Mailbox.open(job)) {
                int next = (job.rank() + 1) % job.size();
                IntStream.range(0, records).forEach(i -> mailbox.sendLong(next, i));
                long[] expected = {0};
                long total;
                do {
                    long end = expected[0] + records;
                    total = mailbox.exchangeLongs((_, value) -> {
                        if (value != expected[0]++ || value >= end) {
                            throw new AssertionError("got " + value + " in the round that ends before " + end);
                        }
                        if (end < rounds * records) {
                            mailbox.sendLong(next, value + records);
                        }
                    });
                    assertThat(total).isIn(0L, 5L * records);
                } while (total > 0);
                assertThat(expected[0]).isEqualTo(rounds * records);
            }
        });
    }

    @OnEveryMedium
    void threadsSendFarMoreThanTheFlowControlHolds(Medium medium) {
        int each = 400_000;
        medium.run(2, job -> {
            try (Mailbox mailbox = Mailbox.open(job)) {
                List<Thread> senders = new ArrayList<>();
                for (long thread = 0; thread < 3; thread++) {
                    long first = thread * each;
                    senders.add(Thread.ofPlatform()
                            .start(() -> IntStream.range(0, each)
                                    .forEach(i -> mailbox.sendLong(1 - job.rank(), first + i))));
                }
                for (Thread sender : senders) {
                    sender.join();
                }
                int[] inOrder = new int[3];
                long total = mailbox.exchangeLongs((_, value) -> {
                    int thread = (int) (value / each);
                    inOrder[thread] += value % each == inOrder[thread] ? 1 : 0;
                });
                assertThat(total).isEqualTo(6L * each);
                assertThat(inOrder).containsOnly(each);
            }
        });
    }

    @OnEveryMedium
    void misuseThrows(Medium medium) {
        medium.run(2, job -> {
            Mailbox first = Mailbox.open(job);
            Mailbox second = Mailbox.open(job);
            assertThatThrownBy(() -> first.sendLong(2, 0)).isInstanceOf(IndexOutOfBoundsException.class);
            first.send(job.rank(), Payloads.random(0, 3));
            assertThatThrownBy(() -> first.exchangeLongs((_, _) -> {})).hasMessageContaining("3 bytes");
            assertThat(first.exchangeLongs((_, _) -> {})).isZero();
            assertThatThrownBy(() -> (job.rank() == 0 ? first : second).exchange((_, _) -> {}))
                    .isInstanceOf(CollectiveMismatchException.class);
            first.close();
            assertThatThrownBy(() -> first.sendLong(0, 0)).hasMessageContaining("closed");
        });
    }

    @OnEveryMedium
    void anExchangeWithADeadMemberThrows(Medium medium) {
        medium.run(2, job -> {
            try (Mailbox mailbox = Mailbox.open(job)) {
                if (job.rank() == 1) {
                    job.receive(0, 0, MemorySegment.NULL);
                    Faults.kill(job);
                    return;
                }
                job.send(1, 0, MemorySegment.NULL);
                mailbox.send(1, Payloads.random(0, 200_000));
                assertThatThrownBy(() -> mailbox.exchange((_, _) -> {})).isInstanceOf(PeerFailedException.class);
            }
        });
    }
}
