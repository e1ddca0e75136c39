package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.error.MessageTooLargeException;
import java.lang.foreign.MemorySegment;

class OversizedMessageTest {
    @OnEveryMedium
    void aDroppedMessageReachesNoOtherReceiveAndItsSendSucceeds(Medium medium) {
        Job.runInProcess(2, medium.options().with("yonder.message.oversized", "drop"), job -> {
            for (int bytes : new int[] {9, 100_000}) {
                MemorySegment large = MemorySegment.ofArray(new byte[bytes]);
                if (job.rank() == 0) {
                    job.barrier();
                    job.send(1, 0, large);
                    job.send(1, 0, Payloads.longs(1));
                    job.send(1, 1, large);
                    job.send(1, 2, large);
                } else {
                    receiveTooLittle(job, large);
                }
            }
        });
    }

    private static void receiveTooLittle(Job job, MemorySegment large) {
        MemorySegment small = large.asSlice(0, 8);
        Request<Received> first = job.receiveAsync(0, 0, small);
        Request<Received> second = job.receiveAsync(0, 0, large);
        job.barrier();
        assertThatThrownBy(first::await).isInstanceOf(MessageTooLargeException.class);
        assertThat(second.await().bytes()).isEqualTo(8);
        job.probe(0, 1);
        assertThatThrownBy(() -> job.receive(0, 1, small)).hasMessageContaining("dropped");
        var claimed = job.claim(0, Job.ANY_TAG);
        assertThat(claimed.envelope().tag()).isEqualTo(2);
        assertThatThrownBy(() -> claimed.receive(small)).hasMessageContaining("dropped");
    }
}
