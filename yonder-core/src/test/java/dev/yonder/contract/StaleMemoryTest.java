package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.ActiveMessage;
import dev.yonder.BufferMessage;
import dev.yonder.Job;
import dev.yonder.LocalBuffer;
import dev.yonder.Window;
import dev.yonder.error.HandlerException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Memory that the library hands out reaches nothing else once its use has ended. */
class StaleMemoryTest {
    @OnEveryMedium
    void aPayloadThatAHandlerKeepsThrowsOnItsThreadAndOnOthers(Medium medium) {
        medium.run(2, job -> {
            AtomicReference<MemorySegment> kept = new AtomicReference<>();
            ActiveMessage keep = ActiveMessage.register(job, "keep", message -> kept.set(message.payload()));
            ActiveMessage write =
                    ActiveMessage.register(job, "write", _ -> kept.get().fill((byte) 1));
            for (int bytes : new int[] {8, 20_000, 300_000}) {
                keep.send(1 - job.rank(), random(1, bytes));
                job.quiesce();
                assertThatThrownBy(() -> kept.get().fill((byte) 1)).isInstanceOf(WrongThreadException.class);
                assertThatThrownBy(() -> write.call(job.rank(), longs(0)).await())
                        .isInstanceOf(HandlerException.class)
                        .hasMessageContaining("IllegalStateException");
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void aPayloadThatIsSentOnWithNoWaitArrivesAsItWas(Medium medium) {
        int messages = 200;
        Job.runInProcess(2, StrainTest.cramped(medium), job -> {
            ActiveMessage bounce =
                    ActiveMessage.register(job, "bounce", message -> job.sendAsync(0, 0, message.payload()));
            if (job.rank() == 0) {
                for (int i = 0; i < messages; i++) {
                    bounce.send(1, random(i, i % 2 == 0 ? 400 : 4000));
                }
                for (int i = 0; i < messages; i++) {
                    MemorySegment back = MemorySegment.ofArray(job.receiveBytes(1, 0));
                    assertThat(back.mismatch(random(i, i % 2 == 0 ? 400 : 4000)))
                            .isEqualTo(-1);
                }
            }
            job.barrier();
        });
    }

    @OnEveryMedium
    void aHandlerMayPutItsPayloadWithNoWait(Medium medium) {
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 100_000)) {
                ActiveMessage store =
                        ActiveMessage.register(job, "store", message -> window.putAsync(0, 0, message.payload()));
                if (job.rank() == 0) {
                    store.send(1, random(1, 100_000));
                }
                job.quiesce();
                window.fence();
                if (job.rank() == 0) {
                    assertThat(window.local().mismatch(random(1, 100_000))).isEqualTo(-1);
                }
            }
        });
    }

    @Test
    void aClosedBuffersSegmentNeverReachesALaterBuffer() {
        Job.runInProcess(1, Medium.SHM.options().with("yonder.buffer.pool", "128k"), job -> {
            List<MemorySegment> stale = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                try (LocalBuffer fresh = LocalBuffer.allocate(job, i == 50 ? 128 << 10 : 4096)) {
                    fresh.memory().fill((byte) 0);
                    for (MemorySegment segment : stale) {
                        var _ = catchThrowable(() -> segment.fill((byte) 1));
                    }
                    assertThat(fresh.memory().toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
                    stale.add(fresh.memory());
                }
            }
            assertThatIllegalStateException().isThrownBy(() -> stale.getFirst().fill((byte) 1));
        });
    }

    @OnEveryMedium
    void aBufferMessagesMemoryIsCopiedForAnAsyncCallAndReachesNoLaterMessage(Medium medium) {
        int bytes = 1 << 20;
        medium.run(2, job -> {
            List<MemorySegment> kept = new ArrayList<>();
            try (BufferMessage store = BufferMessage.register(job, "store", (_, _, buffers) -> {
                for (MemorySegment stale : kept) {
                    var _ = catchThrowable(() -> stale.fill((byte) 0));
                }
                job.sendAsync(0, kept.size(), buffers.getFirst());
                assertThatThrownBy(() -> job.receiveAsync(0, 0, buffers.getFirst()))
                        .hasMessageContaining("ends with its handler");
                assertThatThrownBy(() -> job.broadcastAsync(0, buffers.getFirst()))
                        .hasMessageContaining("a handler may not call it");
                kept.add(buffers.getFirst());
            })) {
                for (int i = 0; job.rank() == 0 && i < 3; i++) {
                    store.send(1, MemorySegment.NULL, Payloads.random(i, bytes));
                }
                job.quiesce();
                for (int i = 0; job.rank() == 0 && i < 3; i++) {
                    Buffers.assertHolds(MemorySegment.ofArray(job.receiveBytes(1, i)), i);
                }
                job.barrier();
            }
        });
    }
}
