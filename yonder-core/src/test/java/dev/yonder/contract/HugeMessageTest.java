package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.ActiveMessage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HugeMessageTest {
    private static final long BYTES = (1L << 31) + (1 << 20);
    private static final long STRIDE = 4088;

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    @Timeout(180)
    @Tag("soak")
    void anActiveMessageCanBeLargerThanTwoGibibytes(Medium medium) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment payload = arena.allocate(BYTES, Long.BYTES);
            for (long at = 0; at < BYTES; at += STRIDE) {
                payload.set(JAVA_LONG, at, at);
            }
            medium.run(2, job -> {
                ActiveMessage check = ActiveMessage.register(job, "check", message -> {
                    message.reply(Payloads.longs(message.payload().mismatch(payload)));
                });
                if (job.rank() == 0) {
                    assertThat(Payloads.longAt(check.call(1, payload).await(), 0))
                            .isEqualTo(-1);
                }
            });
        }
    }
}
