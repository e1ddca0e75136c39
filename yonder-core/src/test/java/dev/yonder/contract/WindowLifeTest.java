package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.Comparison;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How windows are laid out, served, closed, and outlived by deaths. */
@Timeout(120)
class WindowLifeTest {
    @OnEveryMedium
    void mappedPartsAreContiguousOnRequest(Medium medium) {
        medium.run(4, job -> {
            try (Team reversed = job.split(0, -job.rank());
                    Window window = Window.allocate(
                            reversed, 12, WindowOptions.defaults().withContiguousParts());
                    Window apart =
                            Window.allocate(job, 1, WindowOptions.defaults().withAlignment(2048))) {
                window.local().fill((byte) window.rank());
                window.fence();
                int[] mapped = IntStream.range(0, 4)
                        .filter(rank -> window.mapped(rank).isPresent())
                        .toArray();
                assertThat(mapped).hasSize(medium == Medium.SHM ? 4 : medium == Medium.MIXED ? 2 : 1);
                assertThat(window.contiguous().byteSize()).isEqualTo(12L * mapped.length);
                for (int i = 0; i < mapped.length; i++) {
                    assertThat(window.contiguous().asSlice(12L * i, 12).toArray(JAVA_BYTE))
                            .containsOnly(mapped[i]);
                }
                assertThat(apart.local().address() % 2048).isZero();
                assertThatIllegalStateException().isThrownBy(apart::contiguous);

                // Every other part of a host starts 4 bytes past a long's boundary, which remote origins must know too.
                long aligned = -window.local().address() & 7;
                for (int rank = 0; rank < 4; rank++) {
                    int target = rank;
                    long offset = reversed.allReduceLong(Op.SUM, rank == window.rank() ? aligned : 0);
                    assertThat(window.fetchAndOpLong(rank, offset, Op.NO_OP, 0))
                            .isEqualTo(0x0101_0101_0101_0101L * rank);
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> window.accumulateLong(target, 4 - offset, Op.SUM, 1));
                }
            }
        });
    }

    @OnEveryMedium
    void aTargetNeedNotHelp(Medium medium) {
        CountDownLatch done = new CountDownLatch(1);
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 8);
                    ActiveMessage slow = ActiveMessage.register(job, "slow", _ -> done.await())) {
                if (job.rank() == 0) {
                    slow.send(1, MemorySegment.NULL);
                    job.send(1, 0, Payloads.longs(1));
                    try (Epoch _ = window.lock(1)) {
                        window.putLong(1, 0, 5);
                    }
                    assertThat(window.fetchAndOpLong(1, 0, Op.SUM, 1)).isEqualTo(5);
                    done.countDown();
                } else if (medium == Medium.SIM) {
                    done.await();
                } else {
                    while (window.getLong(1, 0) != 6) {
                        Thread.onSpinWait();
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void allocatedMemoryOutlivesItsOwnersCloseAndLeaving(Medium medium) {
        medium.run(3, job -> {
            Window window = Window.allocate(job, 8);
            MemorySegment local = window.local();
            if (job.rank() == 1) {
                window.putLong(2, 0, 3);
                window.close();
                assertThatIllegalStateException().isThrownBy(() -> local.get(JAVA_LONG, 0));
            }
            job.barrier();
            if (job.rank() == 0) {
                assertThatThrownBy(() -> job.receive(2, 0, local)).isInstanceOf(PeerFailedException.class);
                try (window;
                        Epoch _ = window.lockAll()) {
                    assertThat(window.getLong(2, 0)).isEqualTo(3);
                    assertThat(window.fetchAndOpLong(1, 0, Op.SUM, 1)).isZero();
                }
            }
        });
    }

    @OnEveryMedium
    void closeHidesNoException(Medium medium) {
        assertThatThrownBy(() -> medium.run(2, job -> {
                    try (Window window = Window.allocate(job, 8)) {
                        if (job.rank() == 1) {
                            window.lock(0);
                            throw new ArithmeticException("the cause");
                        }
                        job.receive(1, 0, Payloads.longs(0));
                    }
                }))
                .isInstanceOf(ArithmeticException.class);
    }

    @OnEveryMedium
    void aDeadRanksLockThrowsAndSurvivorsGoOn(Medium medium) {
        medium.run(4, job -> {
            Window window = Window.allocate(job, 8);
            if (job.rank() == 2) {
                window.lock(0);
                window.lockShared(1);
            }
            job.barrier();
            if (job.rank() == 2) {
                for (int rank : new int[] {0, 1, 3}) {
                    job.receive(rank, 0, MemorySegment.NULL);
                }
                Faults.kill(job);
                return;
            }
            window.putLong(2, 0, 1);
            job.send(2, 0, MemorySegment.NULL);
            List<Runnable> needing = List.of(
                    () -> window.lockShared(0),
                    () -> window.lock(1),
                    () -> window.awaitLong(0, Comparison.LESS, 0),
                    () -> window.getLong(2, 0),
                    () -> window.flush(2),
                    () -> window.lock(2),
                    window::fence);
            needing.forEach(call -> assertThatThrownBy(call::run)
                    .isInstanceOfSatisfying(
                            PeerFailedException.class,
                            lost -> assertThat(lost.rank()).isEqualTo(2)));
            try (Epoch _ = window.lock(3)) {
                window.accumulateLong(3, 0, Op.SUM, 1);
            }
            window.flushAll();
            if (job.rank() == 3) {
                window.awaitLong(0, Comparison.EQUAL, 3, 3);
            }
        });
    }

    @Test
    void theSimulatorShowsAMissingFlush() {
        Medium.SIM.run(2, job -> {
            try (Window window = Window.allocate(job, 16)) {
                window.putLong(1 - job.rank(), 0, 1);
                window.accumulateLong(1 - job.rank(), 8, Op.SUM, 2);
                job.barrier();
                assertThat(window.local().toArray(JAVA_LONG)).containsExactly(0, 0);
                job.barrier();
                window.flushAll();
                job.barrier();
                assertThat(window.local().toArray(JAVA_LONG)).containsExactly(1, 2);
            }
        });
    }

    @Test
    void lanesCarryPutsAndTheirSignals() {
        String domain = System.getProperty("yonder.ofi.domains", "lo");
        Job.runInProcess(
                2,
                Medium.TCP
                        .options()
                        .with("yonder.tcp.interfaces", "127.0.0.1/32,lo")
                        .with("yonder.ucx.devices", "lo,lo")
                        .with("yonder.ofi.domains", domain + "," + domain),
                job -> {
                    try (Window window = Window.allocate(job, 100_008)) {
                        int other = 1 - job.rank();
                        assertThat(window.lanes(other)).isEqualTo(2);
                        assertThat(window.lanes(job.rank())).isEqualTo(1);
                        MemorySegment data = Payloads.random(1, 100_000);
                        long before = Faults.framesSent(job, peer -> peer.lane() == 1);

                        window.lane(3).put(other, 8, data, Signal.add(0, 1));
                        window.awaitLong(0, Comparison.EQUAL, 1, other);

                        assertThat(window.local().asSlice(8).mismatch(data)).isEqualTo(-1);
                        assertThat(Faults.framesSent(job, peer -> peer.lane() == 1))
                                .isGreaterThan(before);
                        window.fence();
                        try (Epoch _ = window.lock(other)) {
                            window.lane(1).putLong(other, 8, 7);
                        }
                        assertThat(window.getLong(other, 8)).isEqualTo(7);
                    }
                });
    }
}
