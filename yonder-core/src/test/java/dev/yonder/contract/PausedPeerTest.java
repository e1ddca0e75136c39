package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ClaimedMessage;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.runtime.Faults;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Time limits and interrupts work while a peer is paused in the middle of a transfer, and the call that throws loses nothing. */
class PausedPeerTest {
    private static final int LARGE = 3 << 20;

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}")
    @EnumSource(names = {"SHM", "TCP"})
    private @interface OnEveryRealTransport {}

    /** Rank 1 offers a large message, sends a small one behind it, and pauses until rank 0 resumes it. */
    private static void behindAPausedSender(Medium medium, BiConsumer<Job, Runnable> receiver) {
        CompletableFuture<Void> offered = new CompletableFuture<>();
        CompletableFuture<Void> paused = new CompletableFuture<>();
        CompletableFuture<Void> resumed = new CompletableFuture<>();
        medium.run(2, job -> {
            if (job.rank() == 1) {
                Request<?> send = job.sendAsync(0, 1, random(1, LARGE));
                job.send(0, 2, longs(7));
                offered.join();
                Faults.pauseUntil(job, () -> paused.complete(null), resumed);
                send.await();
                return;
            }
            try {
                job.probe(1, 2);
                offered.complete(null);
                paused.join();
                receiver.accept(job, () -> resumed.complete(null));
                assertThat(job.receive(1, Team.ANY_TAG, longs(0)).tag()).isEqualTo(2);
            } finally {
                resumed.complete(null);
            }
        });
    }

    private static void assertInterrupted(Runnable call) {
        Thread.currentThread().interrupt();
        assertThatThrownBy(call::run).isInstanceOf(WaitInterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @OnEveryRealTransport
    void aReceiveGivesUpAndItsMessageKeepsItsPlace(Medium medium) {
        behindAPausedSender(medium, (job, resume) -> {
            MemorySegment first = random(0, LARGE);
            assertThatThrownBy(() -> job.receive(1, 1, first, Duration.ofMillis(10)))
                    .isInstanceOf(WaitTimeoutException.class);
            Layout spread = Layout.strided(DataType.BYTE, LARGE / 1024, 1024, 1025);
            assertInterrupted(() -> job.receive(1, 1, random(0, 2 * LARGE), spread));
            assertInterrupted(() -> job.receiveBytes(1, Team.ANY_TAG));
            resume.run();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment into = arena.allocate(LARGE);
                assertThat(job.receive(1, Team.ANY_TAG, into).tag()).isOne();
                Buffers.assertHolds(into, 1);
            }
            Buffers.assertHolds(first, 0);
        });
    }

    @Test
    void anUpdateThatMayStillTakeEffectGivesUpItsPart() {
        CompletableFuture<Void> paused = new CompletableFuture<>();
        CompletableFuture<Void> resumed = new CompletableFuture<>();
        Medium.TCP.run(3, job -> {
            try (Window window = Window.allocate(job, Long.BYTES)) {
                window.getLong(1, 0);
                job.shrink().close();
                if (job.rank() == 1) {
                    job.receive(0, 0, longs(0));
                    Faults.pauseUntil(job, () -> paused.complete(null), resumed);
                } else if (job.rank() == 0) {
                    job.send(1, 0, longs(0));
                    paused.join();
                    try {
                        assertInterrupted(() -> window.fetchAndOpLong(1, 0, Op.NO_OP, 0));
                        assertInterrupted(() -> window.fetchAndOpLong(1, 0, Op.SUM, 1));
                    } finally {
                        resumed.complete(null);
                    }
                    assertThatThrownBy(() -> window.fetchAndOpLong(1, 0, Op.SUM, 1))
                            .hasMessageContaining("may or may not take effect");
                    assertThat(window.fetchAndOpLong(2, 0, Op.SUM, 1)).isZero();
                }
                window.fence();
                assertThat(job.rank() == 0 || window.getLong(1, 0) <= 1).isTrue();
            }
        });
    }

    @OnEveryRealTransport
    void aClaimedMessageStaysClaimed(Medium medium) {
        behindAPausedSender(medium, (job, resume) -> {
            ClaimedMessage message = job.claim(1, 1);
            try (Arena arena = Arena.ofConfined()) {
                assertInterrupted(() -> message.receive(arena.allocate(LARGE)));
            }
            assertThat(job.probe(1, Team.ANY_TAG).tag()).isEqualTo(2);
            resume.run();
            MemorySegment into = random(0, LARGE);
            message.receiveAsync(into).await();
            Buffers.assertHolds(into, 1);
        });
    }

    @Test
    void aFailedJobFreesThePayloadThatAReceiveLeftBehind() {
        CompletableFuture<MemorySegment> left = new CompletableFuture<>();
        assertThatThrownBy(() -> behindAPausedSender(Medium.TCP, (job, resume) -> {
                    assertInterrupted(() -> job.receive(1, 1, random(0, LARGE)));
                    resume.run();
                    var reservation = Internals.stateOf(job).tagged().receives().reserve(1, 1, LARGE);
                    reservation.await(Waiting.FOREVER);
                    left.complete(reservation.payload());
                    reservation.giveBack();
                    throw new IllegalStateException("no milk");
                }))
                .hasMessage("no milk");
        assertThat(left.join().scope().isAlive()).isFalse();
    }
}
