package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import dev.yonder.Internals;
import dev.yonder.Request;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/** The wait for a rank's own handlers, on which leaving after a death relies. */
class CaughtUpTest {
    private static final long LAST_CALL = 40;
    private static final long BEHIND = -1;

    @OnEveryMedium
    void aMessageQueuedBehindARunOfCallsIsWaitedFor(Medium medium) {
        CompletableFuture<Void> reached = new CompletableFuture<>();
        CompletableFuture<Wait> caughtUp = new CompletableFuture<>();
        CompletableFuture<Boolean> overTooSoon = new CompletableFuture<>();
        medium.run(2, job -> {
            ActiveMessage work = ActiveMessage.register(job, "work", message -> {
                long number = longAt(message.payload(), 0);
                if (number == LAST_CALL) {
                    reached.complete(null);
                    caughtUp.join();
                } else if (number == BEHIND) {
                    overTooSoon.complete(caughtUp.join().isOver());
                }
            });
            if (job.rank() == 0) {
                for (long i = 0; i < LAST_CALL; i++) {
                    work.call(1, longs(i)).await();
                }
                Request<MemorySegment> last = work.call(1, longs(LAST_CALL));
                reached.join();
                work.send(1, longs(BEHIND));
                job.send(1, 0, longs(0));
                last.await();
            } else {
                job.receive(0, 0, longs(0));
                caughtUp.complete(Internals.rankOf(job).activeMessages().caughtUp(new Members(0, 1, 2)));
            }
            job.quiesce();
        });
        assertThat(overTooSoon.join()).isFalse();
    }
}
