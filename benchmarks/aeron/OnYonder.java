import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Message;
import dev.yonder.MessageHandler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The exchange by active messages, with default settings. Rank 1's program waits in a barrier while its handler works. */
final class OnYonder implements Exchange.Link {
    private final MemorySegment payload = Arena.global().allocate(JAVA_LONG);
    private final ActiveMessage message;

    private OnYonder(ActiveMessage message) {
        this.message = message;
    }

    static void main() {
        Job.run(job -> {
            try (ActiveMessage message = ActiveMessage.register(job, "exchange", new Target())) {
                if (job.rank() == 0) {
                    new Exchange(new OnYonder(message)).measure();
                }
                job.barrier();
            }
        });
    }

    @Override
    public void send(long number) {
        payload.set(JAVA_LONG, 0, number);
        message.send(1, payload);
    }

    @Override
    public long ask(long number) {
        payload.set(JAVA_LONG, 0, number);
        return message.call(1, payload).await().get(JAVA_LONG, 0);
    }

    private static final class Target implements MessageHandler {
        private final MemorySegment answer = Arena.global().allocate(JAVA_LONG);
        private long sum;

        @Override
        public void handle(Message message) {
            long number = message.payload().get(JAVA_LONG, 0);
            if (number >= 0) {
                sum += number;
            } else {
                answer.set(JAVA_LONG, 0, sum - number);
                message.reply(answer);
            }
        }
    }
}
