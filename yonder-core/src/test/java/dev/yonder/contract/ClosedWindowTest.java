package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import java.util.function.Consumer;

/** A rank that has closed a window, or is in another, stays in the job. Nobody may wait for it for ever. */
class ClosedWindowTest {
    @OnEveryMedium
    void aWaitForAWordNoticesThatItsWriterHasClosed(Medium medium) {
        waitOnRankZero(medium, 2, window -> window.awaitLong(0, Comparison.EQUAL, 1, 1), "written by rank 1");
    }

    @OnEveryMedium
    void aWaitForAnyWriterNoticesThatAllHaveClosed(Medium medium) {
        waitOnRankZero(medium, 4, window -> window.awaitLong(0, Comparison.EQUAL, 1), "at offset 0");
    }

    @OnEveryMedium
    void startNoticesThatItsTargetHasClosed(Medium medium) {
        waitOnRankZero(medium, 2, window -> window.start(1), "Window.start");
    }

    @OnEveryMedium
    void awaitCompleteNoticesThatItsOriginHasClosed(Medium medium) {
        Consumer<Window> expose = window -> {
            window.post(1);
            window.awaitComplete();
        };
        waitOnRankZero(medium, 2, expose, "Window.awaitComplete");
    }

    /** The others close before the wait begins, and then at any time. */
    private static void waitOnRankZero(Medium medium, int ranks, Consumer<Window> wait, String awaited) {
        medium.run(ranks, job -> {
            for (boolean closedBefore : new boolean[] {true, false}) {
                Window window = Window.allocate(job, Long.BYTES);
                if (job.rank() > 0) {
                    window.close();
                }
                if (closedBefore) {
                    job.barrier();
                }
                if (job.rank() == 0) {
                    assertThatExceptionOfType(PeerFailedException.class)
                            .isThrownBy(() -> wait.accept(window))
                            .withMessageContainingAll("rank " + (ranks - 1) + " closed the window", awaited);
                    window.close();
                }
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void aWriteJustBeforeCloseEndsTheWait(Medium medium) {
        medium.run(3, job -> {
            for (int round = 0; round < 20; round++) {
                try (Window window = Window.allocate(job, Long.BYTES)) {
                    if (job.rank() == 0) {
                        assertThat(window.awaitLong(0, Comparison.NOT_EQUAL, 0)).isEqualTo(7);
                    } else if (job.rank() == 2) {
                        window.accumulateLong(0, 0, Op.SUM, 7);
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void fencesOnDifferentWindowsAreAMismatchOnEveryRank(Medium medium) {
        medium.run(3, job -> {
            try (Window older = Window.allocate(job, Long.BYTES);
                    Window newer = Window.allocate(job, Long.BYTES)) {
                boolean odd = job.rank() == 1;
                older.putLong(0, 0, 1);
                assertThatExceptionOfType(CollectiveMismatchException.class)
                        .isThrownBy(odd ? newer::fence : older::fence)
                        .withMessage(
                                "rank %d entered fence on %s window of the team than rank %d did",
                                job.rank(), odd ? "a newer" : "an older", odd ? 0 : 1);
                older.fence();
            }
        });
    }
}
