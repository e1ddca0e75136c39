package dev.yonder.contract;

import static dev.yonder.internal.runtime.Faults.await;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.Signal;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** On shared memory, a small put to exposed memory waits at its origin for the flush that is likely to follow. */
class StagedPutTest {
    private static final int THREADS = 4;

    private static void run(WindowKind.Body body) {
        WindowKind.onEach(Medium.SHM, 2, 1024, body);
    }

    @Test
    void aPutAndItsFlushAreOneFrame() {
        CountDownLatch done = new CountDownLatch(1);
        Medium.SHM.run(2, job -> {
            try (Window window = Window.expose(job, Arena.ofAuto().allocate(64, 8))) {
                if (job.rank() == 0) {
                    // The progress thread may send any one put ahead of its flush, but not all of them.
                    long fewest = Long.MAX_VALUE;
                    for (int i = 0; i < 1000; i++) {
                        long before = Faults.framesSent(job, peer -> peer.rank() == 1);
                        window.putLong(1, 0, i);
                        window.flush(1);
                        fewest = Math.min(fewest, Faults.framesSent(job, peer -> peer.rank() == 1) - before);
                    }
                    done.countDown();
                    assertThat(fewest).isOne();
                } else {
                    done.await();
                    assertThat(window.local().get(JAVA_LONG, 0)).isEqualTo(999);
                }
            }
        });
    }

    @Test
    void everySizeArrivesAndItsSourceMayChangeAtOnce() {
        run((job, window, bases) -> {
            int other = 1 - job.rank();
            for (int bytes = 1; bytes < 300; bytes++) {
                MemorySegment expected = Payloads.random(bytes, bytes);
                MemorySegment buffer = MemorySegment.ofArray(new byte[bytes]).copyFrom(expected);
                window.put(other, bases[other] + 3, buffer);
                buffer.fill((byte) 0);
                window.flush(other);
                window.get(other, bases[other] + 3, buffer);
                assertThat(buffer.mismatch(expected)).isEqualTo(-1);
            }
        });
    }

    @Test
    void aSignalAndAnUnlockFollowThePut() {
        run((job, window, bases) -> {
            for (long round = 1; round <= 200; round++) {
                if (job.rank() == 0) {
                    window.putLong(1, bases[1] + 8, round);
                    window.signal(1, Signal.set(bases[1], round));
                    window.flush(1);
                } else {
                    window.awaitLong(bases[1], Comparison.EQUAL, round, 0);
                    assertThat(window.getLong(1, bases[1] + 8)).isEqualTo(round);
                }
                try (Epoch _ = window.lock(1)) {
                    window.putLong(1, bases[1] + 16, window.getLong(1, bases[1] + 16) + 1);
                }
                job.barrier();
            }
            assertThat(window.getLong(1, bases[1] + 16)).isEqualTo(400);
        });
    }

    @Test
    void aPutThatIsNeverFlushedStillLeaves() {
        MemorySegment[] parts = {Arena.ofAuto().allocate(8, 8), Arena.ofAuto().allocate(8, 8)};
        Medium.SHM.run(2, job -> {
            try (Window window = Window.expose(job, parts[job.rank()])) {
                window.putLong(1 - job.rank(), 0, 7);
                await(() -> parts[0].get(JAVA_LONG, 0) == 7 && parts[1].get(JAVA_LONG, 0) == 7);
            }
        });
    }

    @Test
    void aRefusalIsThrownOnceByTheFlush() {
        Medium.SHM.run(2, job -> {
            Window window = Window.expose(job, Arena.ofAuto().allocate(8, 8));
            if (job.rank() == 1) {
                window.close();
            }
            job.barrier();
            for (int i = 0; i < 3 && job.rank() == 0; i++) {
                window.putLong(1, 0, 1);
                assertThatIllegalStateException()
                        .isThrownBy(() -> window.flush(1))
                        .withMessageContaining("revoked");
                window.flush(1);
            }
            window.close();
        });
    }

    @Test
    void eachThreadsFlushCompletesItsOwnPut() {
        MemorySegment target = Arena.ofAuto().allocate(THREADS * Long.BYTES, 8);
        Medium.SHM.run(2, job -> {
            try (Window window =
                    Window.expose(job, job.rank() == 1 ? target : Arena.ofAuto().allocate(8))) {
                if (job.rank() == 0) {
                    Concurrently.run(THREADS, thread -> {
                        for (long value = 1; value <= 2000; value++) {
                            window.putLong(1, 8L * thread, value);
                            window.flush(1);
                            assertThat(target.getAtIndex(JAVA_LONG, thread)).isEqualTo(value);
                        }
                    });
                }
                job.barrier();
            }
        });
    }
}
