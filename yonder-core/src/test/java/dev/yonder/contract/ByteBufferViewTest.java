package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import dev.yonder.Mailbox;
import dev.yonder.grid.NeighbourExchange;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Every segment that Yonder hands out has a byte buffer, and is aligned for longs. */
class ByteBufferViewTest {
    private static void check(MemorySegment given, MemorySegment expected) {
        assertThat(given.asByteBuffer()).isEqualTo(expected.asByteBuffer());
        if (given.byteSize() >= Long.BYTES) {
            assertThat(given.get(JAVA_LONG, 0)).isEqualTo(Payloads.longAt(expected, 0));
        }
    }

    @OnEveryMedium
    void payloadsRepliesRecordsAndResults(Medium medium) {
        medium.run(2, job -> {
            int other = 1 - job.rank();
            try (Mailbox mailbox = Mailbox.open(job);
                    NeighbourExchange exchange = NeighbourExchange.open(job, other);
                    ActiveMessage echo = ActiveMessage.register(job, "echo", message -> {
                        check(message.payload(), Payloads.random(0, (int)
                                message.payload().byteSize()));
                        message.reply(message.payload());
                    })) {
                for (int bytes : new int[] {0, 3, 12, 12, 1000, 40_000, 1_100_000}) {
                    MemorySegment data = Payloads.random(0, bytes);
                    check(echo.call(other, data).await(), data);
                    check(exchange.exchange(List.of(data)).getFirst(), data);
                    mailbox.send(other, data);
                    assertThat(mailbox.exchange((_, record) -> check(record, data)))
                            .isEqualTo(2);
                }
            }
        });
    }
}
