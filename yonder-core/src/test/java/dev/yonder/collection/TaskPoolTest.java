package dev.yonder.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.runtime.Faults;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

class TaskPoolTest {
    private static final Codec<Integer> INTS = Codec.of(Integer.class);

    @OnEveryMedium
    void everyTaskRunsOnce(Medium medium) {
        medium.run(3, job -> {
            for (int tasks : new int[] {0, 1, 50, 50_000}) {
                int[] runs = new int[tasks];
                TaskPool.run(job, INTS, job.rank() == 1 && tasks > 0 ? List.of(0) : List.of(), (task, spawn) -> {
                    runs[task]++;
                    for (int child = 2 * task + 1; child <= 2 * task + 2 && child < tasks; child++) {
                        spawn.accept(child);
                    }
                });
                job.allReduce(Op.SUM, runs);
                assertThat(Arrays.stream(runs).filter(count -> count == 1).count())
                        .isEqualTo(tasks);
            }
        });
    }

    /** The three tasks can end only if they all run at once. */
    @OnEveryMedium
    void tasksAreStolenFromARankThatIsBusy(Medium medium) {
        Phaser together = new Phaser(3);
        medium.run(3, job -> {
            int[] ran = {0};
            TaskPool.run(job, INTS, job.rank() == 0 ? List.of(0, 1, 2) : List.of(), (_, _) -> {
                ran[0]++;
                together.arriveAndAwaitAdvance();
            });
            assertThat(ran[0]).isOne();
        });
    }

    @OnEveryMedium
    void anExceptionEndsEndlessWorkEverywhere(Medium medium) {
        medium.run(3, job -> {
            Throwable thrown = catchThrowable(() -> TaskPool.run(job, INTS, List.of(0, 0), (task, spawn) -> {
                if (job.rank() == 2) {
                    throw new ArithmeticException("bad task");
                }
                spawn.accept(task);
            }));
            assertThat(thrown)
                    .isInstanceOf(job.rank() == 2 ? ArithmeticException.class : YonderException.class)
                    .hasMessageContaining("bad task");
            assertThat(job.allReduceInt(Op.SUM, 1)).isEqualTo(3);
        });
    }

    @OnEveryMedium
    void aDeathEndsEndlessWorkEverywhere(Medium medium) {
        medium.run(3, job -> {
            Runnable pool = () -> TaskPool.run(job, INTS, List.of(0, 0), (task, spawn) -> {
                if (job.rank() == 2) {
                    Faults.kill(job);
                }
                spawn.accept(task);
            });
            assertThatThrownBy(pool::run)
                    .isInstanceOf(job.rank() == 2 ? RuntimeException.class : PeerFailedException.class);
        });
    }

    @Test
    void aTaskThatCannotBeEncodedIsNotLostInSilence() {
        CompletableFuture<Integer> stolen = new CompletableFuture<>();
        Codec<Integer> broken = INTS.map(task -> task, task -> {
            stolen.complete(task);
            throw new IllegalStateException("no bytes");
        });
        Medium.SHM.run(
                2,
                job -> assertThatThrownBy(() -> TaskPool.run(
                                job, broken, job.rank() == 0 ? List.of(0, 1) : List.of(), (_, _) -> stolen.join()))
                        .hasMessageContaining("no bytes"));
    }

    @Test
    void oneRankRunsManyPools() {
        Medium.SHM.run(1, job -> {
            int[] sum = {0};
            for (int i = 0; i < 300; i++) {
                TaskPool.run(job, INTS, List.of(1, 2), (task, _) -> sum[0] += task);
            }
            assertThat(sum[0]).isEqualTo(900);
        });
    }
}
