package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** A close that meets open epochs and other threads' calls leaves no rank waiting. */
class ClosingTest {
    private static final Duration LIMIT = Duration.ofSeconds(20);

    @OnEveryMedium
    void aCloseThatRacesWithLockingLeavesTheLockFreeOrAbandoned(Medium medium) {
        medium.run(2, job -> {
            for (int round = 0; round < 60; round++) {
                Window window = Window.allocate(job, 0);
                if (job.rank() == 0) {
                    closeDuring(window, () -> window.lock(1).close());
                }
                job.barrier();
                if (job.rank() == 1) {
                    try (window) {
                        assertThat(window.tryLock(1, LIMIT)).hasValueSatisfying(Epoch::close);
                    } catch (PeerFailedException e) {
                        assertThat(e).hasMessageContaining("rank 0 closed the window");
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void aCloseThatCutsALargeGetHoldsUpNoOtherWindow(Medium medium) {
        int count = 1 << 18;
        Layout even = Layout.strided(DataType.LONG, count, 1, 2);
        medium.run(2, job -> {
            try (Window other = Window.allocate(job, Long.BYTES)) {
                for (int round = 0; round < 4; round++) {
                    Window window = Window.expose(job, Arena.ofAuto().allocate(JAVA_LONG, 2L * count));
                    if (job.rank() == 0) {
                        MemorySegment into = ofArray(new long[2 * count]);
                        closeDuring(window, () -> window.get(1, 0, even, into, 0, even));
                        assertThat(other.fetchAndOpLong(1, 0, Op.SUM, 1)).isEqualTo(round);
                    }
                    job.barrier();
                    window.close();
                }
            }
        });
    }

    /** Closes a window while another thread repeats a call, until that call says that the window is closed. */
    private static void closeDuring(Window window, Runnable call) {
        CountDownLatch running = new CountDownLatch(1);
        CompletableFuture<Throwable> end = CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> {
                    while (true) {
                        call.run();
                        running.countDown();
                    }
                }),
                Thread.ofPlatform().daemon()::start);
        assertThat(catchThrowable(running::await)).isNull();
        try {
            window.close();
        } catch (IllegalStateException e) {
            assertThat(e).hasMessageContaining("held the lock");
        }
        assertThat(end.join()).isInstanceOf(IllegalStateException.class).hasMessageContaining("closed");
    }

    @OnEveryMedium
    void aCloseWithinAnAccessEpochThrows(Medium medium) {
        medium.run(2, job -> {
            Window window = Window.allocate(job, 0);
            if (job.rank() == 0) {
                window.start(1);
                assertThatThrownBy(window::close)
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("start without complete");
            } else {
                window.post(0);
                assertThatThrownBy(window::awaitComplete)
                        .isInstanceOf(PeerFailedException.class)
                        .hasMessageContaining("rank 0");
            }
        });
    }
}
