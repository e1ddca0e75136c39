package dev.yonder.contract;

import static dev.yonder.Team.ANY_SOURCE;
import static dev.yonder.Team.ANY_TAG;
import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ClaimedMessage;
import dev.yonder.Job;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

class TaggedMessageTest {
    private static final int[] SIZES = {0, 1, 8, 63, 4096, 16384, 16385, 100_000, (3 << 20) + 5};
    private static final int LARGE = 100_000;

    @OnEveryMedium
    void everySizeArrivesWholeInHeapAndConfinedMemory(Medium medium) {
        medium.run(3, job -> {
            int next = (job.rank() + 1) % 3;
            int previous = (job.rank() + 2) % 3;
            try (Arena arena = Arena.ofConfined()) {
                for (int size : SIZES) {
                    for (boolean onHeap : new boolean[] {true, false}) {
                        MemorySegment data = onHeap
                                ? random(job.rank(), size)
                                : arena.allocate(size).copyFrom(random(job.rank(), size));
                        MemorySegment into =
                                onHeap ? MemorySegment.ofArray(new byte[size + 3]) : arena.allocate(size + 3);
                        assertThat(job.sendAndReceive(next, 7, data, previous, 7, into))
                                .isEqualTo(new Received(previous, 7, size));
                        assertThat(into.asSlice(0, size).mismatch(random(previous, size)))
                                .isEqualTo(-1);
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void aRankCanSendToItself(Medium medium) {
        medium.run(1, job -> {
            for (int size : SIZES) {
                Request<Void> sent = job.sendAsync(0, 1, random(size, size));
                assertThat(MemorySegment.ofArray(job.receiveBytes(0, 1)).mismatch(random(size, size)))
                        .isEqualTo(-1);
                sent.await();
            }
        });
    }

    @OnEveryMedium
    void largeAndSmallMessagesKeepTheirOrderUnderWildcards(Medium medium) {
        medium.run(3, job -> {
            if (job.rank() > 0) {
                List<Request<Void>> sends = new ArrayList<>();
                for (int i = 0; i < 200; i++) {
                    long[] data = new long[i % 10 == 0 ? LARGE / 8 : 1];
                    data[0] = i;
                    sends.add(job.sendAsync(0, i % 3, longs(data)));
                }
                Request.awaitAll(sends);
                return;
            }
            long[] next = new long[3];
            MemorySegment into = longs(new long[LARGE / 8]);
            for (int i = 0; i < 400; i++) {
                Received received = job.receive(ANY_SOURCE, ANY_TAG, into);
                assertThat(received.tag()).isEqualTo(next[received.rank()] % 3);
                assertThat(longAt(into, 0)).isEqualTo(next[received.rank()]++);
            }
        });
    }

    @OnEveryMedium
    void theEarliestPostedReceiveWins(Medium medium) {
        medium.run(2, job -> {
            long[][] into = new long[4][1];
            List<Request<Received>> receives = job.rank() == 1
                    ? List.of()
                    : List.of(
                            job.receiveAsync(ANY_SOURCE, 5, longs(into[0])),
                            job.receiveAsync(1, 5, longs(into[1])),
                            job.receiveAsync(ANY_SOURCE, ANY_TAG, longs(into[2])),
                            job.receiveAsync(1, ANY_TAG, longs(into[3])));
            job.barrier();
            for (int i = 0; i < 4 && job.rank() == 1; i++) {
                job.send(0, 5, longs(10 + i));
            }
            Request.awaitAll(receives);
            if (job.rank() == 0) {
                assertThat(into).isDeepEqualTo(new long[][] {{10}, {11}, {12}, {13}});
            }
        });
    }

    @OnEveryMedium
    void aHundredThousandUnexpectedMessagesAreReceivedInReverse(Medium medium) {
        int count = 100_000;
        Job.runInProcess(2, medium.options().with("yonder.flow.pool", "24m"), job -> {
            MemorySegment into = longs(0);
            for (int i = 0; i < count; i++) {
                if (job.rank() == 1) {
                    job.sendAsync(0, i, longs(i)).await();
                } else {
                    job.receive(i % 2 == 0 ? 1 : ANY_SOURCE, count - 1 - i, into);
                    assertThat(longAt(into, 0)).isEqualTo(count - 1 - i);
                }
            }
        });
    }

    @OnEveryMedium
    void aReceiveBehindAFullPoolNamesTheSetting(Medium medium) {
        Job.runInProcess(2, medium.options().with("yonder.flow.pool", "64k"), job -> {
            for (int tag = 0; tag < 400 && job.rank() == 1; tag++) {
                job.send(0, tag, random(tag, 1000));
            }
            if (job.rank() == 0) {
                MemorySegment into = MemorySegment.ofArray(new byte[1000]);
                job.probe(1, 40);
                assertThatThrownBy(() -> job.receive(1, 399, into, Duration.ofMillis(1)))
                        .hasMessageContaining("yonder.flow.pool=64k");
                for (int tag = 0; tag < 400; tag++) {
                    job.receive(1, tag, into);
                }
            }
        });
    }

    @OnEveryMedium
    void aSmallBufferThrowsWithBothSizesAndTheMessageStays(Medium medium) {
        medium.run(2, job -> {
            for (int size : new int[] {100, LARGE}) {
                Request<Received> early = job.rank() == 0 ? job.receiveAsync(1, 0, longs(0)) : null;
                job.barrier();
                if (job.rank() == 1) {
                    job.send(0, 0, random(1, size));
                    continue;
                }
                assertThatThrownBy(early::await)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContainingAll(size + " bytes", "room for 8");
                assertThatThrownBy(() -> job.receive(1, 0, longs(0, 0)))
                        .hasMessageContainingAll(size + " bytes", "room for 16");
                assertThat(MemorySegment.ofArray(job.receiveBytes(1, 0)).mismatch(random(1, size)))
                        .isEqualTo(-1);
            }
        });
    }

    @OnEveryMedium
    void aSynchronousSendWaitsForItsReceive(Medium medium) {
        medium.run(2, job -> {
            Request<Void> send = job.rank() == 0 ? job.sendSynchronousAsync(1, 3, longs(42)) : null;
            if (job.rank() == 1) {
                assertThat(job.probe(0, ANY_TAG)).isEqualTo(new Received(0, 3, 8));
            }
            job.barrier();
            assertThat(send == null || !send.test()).isTrue();
            job.barrier();
            if (job.rank() == 0) {
                send.await();
                job.sendSynchronous(1, 4, MemorySegment.NULL);
            } else {
                assertThat(job.receiveBytes(0, 3)).hasSize(8);
                assertThat(job.receiveBytes(0, 4)).isEmpty();
            }
        });
    }

    @OnEveryMedium
    void cancelledTimedOutAndInterruptedReceivesTakeNothing(Medium medium) {
        medium.run(2, job -> {
            MemorySegment into = longs(0);
            if (job.rank() == 0) {
                Request<Received> receive = job.receiveAsync(1, 0, into);
                assertThatThrownBy(() -> receive.await(Duration.ofMillis(2)))
                        .isInstanceOf(WaitTimeoutException.class)
                        .hasMessageContaining("rank 1 with tag 0");
                assertThat(receive.cancel()).isTrue();
                assertThat(receive.cancel()).isFalse();
                assertThatThrownBy(receive::await).isInstanceOf(CancellationException.class);
                assertThatThrownBy(() -> job.receive(1, 0, into, Duration.ofMillis(2)))
                        .isInstanceOf(WaitTimeoutException.class);
                assertThat(job.tryProbe(1, 0, Duration.ZERO)).isEmpty();
                assertThat(job.tryClaim(1, 0, Duration.ofMillis(1))).isEmpty();
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> job.receive(1, 0, into)).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
            job.barrier();
            if (job.rank() == 1) {
                job.send(0, 0, longs(9));
            } else {
                ClaimedMessage message = job.claim(1, 0);
                assertThat(job.tryProbe(1, 0, Duration.ZERO)).isEmpty();
                message.receiveAsync(into).await();
                assertThat(longAt(into, 0)).isEqualTo(9);
                assertThatThrownBy(() -> message.receive(into)).isInstanceOf(IllegalStateException.class);
            }
        });
    }

    @OnEveryMedium
    void anInterruptedSendStillDeliversWhatTheBufferHeld(Medium medium) {
        medium.run(2, job -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment buffer = arena.allocate(LARGE);
                if (job.rank() == 0) {
                    buffer.copyFrom(random(4, LARGE));
                    Thread.currentThread().interrupt();
                    assertThatThrownBy(() -> job.send(1, 0, buffer)).isInstanceOf(WaitInterruptedException.class);
                    assertThat(Thread.interrupted()).isTrue();
                    buffer.fill((byte) 0);
                }
                job.barrier();
                if (job.rank() == 1) {
                    job.receive(0, 0, buffer);
                    assertThat(buffer.mismatch(random(4, LARGE))).isEqualTo(-1);
                }
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void closingABorrowedArenaFailsBothEnds(Medium medium) {
        medium.run(2, job -> {
            Request<Void> send = null;
            if (job.rank() == 0) {
                try (Arena arena = Arena.ofShared()) {
                    send = job.sendAsync(1, 0, arena.allocate(LARGE));
                }
            }
            job.barrier();
            if (job.rank() == 0) {
                assertThatThrownBy(send::await).isInstanceOf(IllegalStateException.class);
            } else {
                assertThatThrownBy(() -> job.receive(0, 0, Arena.ofAuto().allocate(LARGE)))
                        .hasMessageContaining("closed the arena");
            }
        });
    }

    @OnEveryMedium
    void layoutsLeaveGapsUntouched(Medium medium) {
        medium.run(2, job -> {
            for (int count : new int[] {5, 300_000}) {
                for (boolean async : new boolean[] {false, true}) {
                    long[] data = new long[3 * count];
                    long[] expected = new long[3 * count];
                    for (int i = 0; i < count; i++) {
                        data[2 * i] = job.rank() == 0 ? i + 1L : 0;
                        expected[3 * i] = i + 1L;
                    }
                    Layout layout = Layout.strided(DataType.LONG, count, 1, 2 + job.rank());
                    if (job.rank() == 0) {
                        job.send(1, 0, longs(data), layout);
                        continue;
                    }
                    Received received = async
                            ? job.receiveAsync(0, 0, longs(data), layout).await()
                            : job.receive(0, 0, longs(data), layout);
                    assertThat(received.bytes()).isEqualTo(8L * count);
                    assertThat(longs(data).mismatch(longs(expected))).isEqualTo(-1);
                }
            }
        });
    }

    @OnEveryMedium
    void requestsCanBeAwaitedInAnyOrderAndAsFutures(Medium medium) {
        medium.run(2, job -> {
            if (job.rank() == 1) {
                job.send(0, 2, longs(1));
                job.barrier();
                job.send(0, 1, longs(1));
                return;
            }
            Request<Received> first = job.receiveAsync(1, 1, longs(0));
            Request<Received> second = job.receiveAsync(1, 2, longs(0));
            Future<Integer> tag = first.toFuture().thenApply(Received::tag);
            assertThat(Request.awaitAny(first, second)).isEqualTo(1);
            assertThatThrownBy(() -> Request.awaitAll(List.of(second, first), Duration.ofMillis(1)))
                    .isInstanceOf(WaitTimeoutException.class);
            job.barrier();
            assertThat(tag.get()).isEqualTo(1);
        });
    }

    @OnEveryMedium
    void manyVirtualThreadsTalkAtOnce(Medium medium) {
        medium.run(2, job -> {
            List<Future<Long>> answers = new ArrayList<>();
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int tag = 0; tag < 300; tag++) {
                    int own = tag;
                    answers.add(threads.submit(() -> {
                        MemorySegment into = longs(0);
                        job.sendAndReceive(1 - job.rank(), own, longs(own), 1 - job.rank(), own, into);
                        return longAt(into, 0);
                    }));
                }
            }
            for (int tag = 0; tag < 300; tag++) {
                assertThat(answers.get(tag).get()).isEqualTo(tag);
            }
        });
    }

    @OnEveryMedium
    void misuseThrowsAtTheCaller(Medium medium) {
        medium.run(2, job -> {
            assertThatThrownBy(() -> job.send(2, 0, longs(1)))
                    .isInstanceOf(IndexOutOfBoundsException.class)
                    .hasMessageContaining("rank 2");
            assertThatThrownBy(() -> job.send(0, -1, longs(1))).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> job.receive(0, 0, longs(1).asReadOnly()))
                    .isInstanceOf(IllegalArgumentException.class);
            MemorySegment confined;
            try (Arena arena = Arena.ofConfined()) {
                confined = arena.allocate(8);
                assertThatThrownBy(() -> job.sendAsync(0, 0, confined)).hasMessageContaining("confined");
                assertThatThrownBy(() -> job.receiveAsync(0, 0, confined)).hasMessageContaining("confined");
            }
            assertThatThrownBy(() -> job.send(0, 0, confined)).isInstanceOf(IllegalStateException.class);
            job.barrier();
            assertThat(job.tryProbe(ANY_SOURCE, ANY_TAG, Duration.ZERO)).isEmpty();
            job.barrier();
        });
    }
}
