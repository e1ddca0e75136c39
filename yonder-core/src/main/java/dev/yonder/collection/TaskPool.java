package dev.yonder.collection;

import dev.yonder.ActiveMessage;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Runs tasks that spawn more tasks, on all ranks of a team. A rank with nothing to do steals from another, also while that one
 * is in a long task. A task is encoded only if it is stolen.
 *
 * {@snippet :
 * LongAdder leaves = new LongAdder();
 * TaskPool.run(job, Codec.of(Integer.class), job.rank() == 0 ? List.of(10) : List.of(), (depth, spawn) -> {
 *     if (depth == 0) {
 *         leaves.increment();
 *     } else {
 *         spawn.accept(depth - 1);
 *         spawn.accept(depth - 1);
 *     }
 * });
 * long total = job.allReduceLong(Op.SUM, leaves.sum());
 * }
 */
public final class TaskPool {
    private TaskPool() {}

    /**
     * Returns when every task, and all that they spawned, has run once. Collective; waits.
     *
     * <p>If a task throws, no more are started. When the running ones have ended, its rank throws that exception, and the others
     * a {@link dev.yonder.error.YonderException} that quotes it; the team still works. If a rank dies, the others throw {@link
     * dev.yonder.error.PeerFailedException} between two tasks.
     *
     * @param roots this rank's first tasks, which may be none
     * @param body runs one task on the calling thread, and gives new ones to its second argument, which any thread may use
     *     until the body returns. It may wait, but makes no collective call. A spawned task must not be changed.
     */
    public static <T> void run(Team team, Codec<T> codec, Collection<T> roots, BiConsumer<T, Consumer<T>> body) {
        Objects.requireNonNull(body, "body");
        TaskQueue<T> queue = new TaskQueue<>(codec);
        List.copyOf(roots).reversed().forEach(queue::push);
        CollectiveChecks.requireSameSchema(team, "tasks", codec.schema());
        try (Team own = team.duplicate();
                ActiveMessage queues = ActiveMessage.register(own, "TaskPool", queue)) {
            new TaskRunner<>(own, queue, queues, body).run();
        }
    }
}
