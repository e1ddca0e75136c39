package dev.yonder;

import dev.yonder.data.Op;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;

/**
 * The job from which the launcher makes the ranks' AOT cache: what most programs do first, on shared memory and on TCP.
 * It is in this jar because a cache serves only class paths that start with the one it was made from.
 */
final class Rehearsal {
    private Rehearsal() {}

    static void main() {
        Job.run(Rehearsal::rehearse);
        Job.runInProcess(2, JobOptions.defaults().with(Setting.TRANSPORT.key(), "tcp"), Rehearsal::rehearse);
    }

    private static void rehearse(Job job) {
        int next = (job.rank() + 1) % job.size();
        MemorySegment word = MemorySegment.ofArray(new long[1]);
        try (Window window = Window.allocate(job, 2 * Long.BYTES);
                ActiveMessage echo = ActiveMessage.register(job, "echo", message -> message.reply(message.payload()))) {
            window.put(next, Long.BYTES, word);
            window.fetchAndOpLong(next, 0, Op.SUM, 1);
            window.fence();
            echo.call(next, word).await();
            job.send(next, 0, word);
            job.receive((job.rank() + job.size() - 1) % job.size(), 0, word);
            job.broadcast(0, word);
            job.barrier();
            System.out.printf("rank %d of %d%n", job.rank(), job.allReduceLong(Op.SUM, 1));
        }
    }
}
