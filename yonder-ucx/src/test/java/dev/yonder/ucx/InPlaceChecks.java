package dev.yonder.ucx;

import static dev.yonder.internal.transport.Rig.nativeCopy;
import static dev.yonder.internal.transport.Rig.randomBytes;
import static dev.yonder.ucx.Records.IN_PLACE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Window;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Rig;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large records, which UCX sends from our memory bit by bit as the socket takes them. {@link Suite} runs this. */
class InPlaceChecks {
    /** More than the sockets hold. */
    private static final int BYTES = 64 * IN_PLACE_BYTES;

    private static final MemorySegment NOTHING = MemorySegment.NULL;

    @Test
    void theSourceMayChangeOnceItsRequestIsOver() {
        JobOptions options =
                JobOptions.defaults().with("yonder.transport", "ucx").with("yonder.ucx.rdma", "false");
        Job.runInProcess(2, options, job -> {
            try (Window window = PathChecks.warmWindow(job, BYTES)) {
                for (int bytes : new int[] {IN_PLACE_BYTES - 1, IN_PLACE_BYTES, IN_PLACE_BYTES + 1, 1 << 20, BYTES}) {
                    MemorySegment data = nativeCopy(randomBytes(bytes, bytes));
                    if (job.rank() == 0) {
                        window.putAsync(1, 0, data).await();
                        data.fill((byte) 0);
                    }
                    window.fence();
                    if (job.rank() == 1) {
                        assertThat(window.local().asSlice(0, bytes).mismatch(data))
                                .isEqualTo(-1);
                    }
                    job.barrier();
                }
            }
        });
    }

    @Test
    void aReleasedPayloadIsReadNoMoreAndItsRestGoesFromACopy() throws InterruptedException {
        try (Rig rig = connected("false")) {
            byte[] bytes = randomBytes(1, BYTES);
            MemorySegment payload = nativeCopy(bytes);
            Link link = rig.rank(0).link(1);
            long[] taken = {writeUntilStuck(rig, payload)};
            AtomicBoolean released = new AtomicBoolean();
            Thread reading = Thread.ofPlatform().daemon().start(() -> {
                while (!released.get()) {
                    rig.rank(1).transport().poll();
                }
            });

            link.releasePayload();
            payload.fill((byte) 0);
            released.set(true);
            reading.join();

            MemorySegment copy = nativeCopy(bytes);
            rig.pumpUntil(() -> {
                taken[0] += link.write(NOTHING, 0, 0, copy, taken[0], BYTES - taken[0]);
                return rig.rank(1).receivedBytes(0) == 1 + BYTES;
            });
            assertThat(taken[0]).isEqualTo(BYTES);
            assertThat(MemorySegment.ofArray(rig.rank(1).received(0)).asSlice(1).mismatch(copy))
                    .isEqualTo(-1);
        }
    }

    @Test
    void aPeerThatGoesInMidPayloadIsReportedAndHoldsNothingUp() {
        try (Rig rig = connected("false")) {
            writeUntilStuck(rig, nativeCopy(new byte[BYTES]));
            rig.rank(1).close();

            rig.rank(0).link(1).releasePayload();

            rig.pumpUntil(() -> rig.rank(0).deaths().containsKey(1));
        }
    }

    /** UCX 1.13 would end the half-sent record twice, and abort. */
    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void aPeerThatGoesWhileItsSocketIsFullIsReported(String rdma) {
        try (Rig rig = connected(rdma)) {
            MemorySegment filler = nativeCopy(new byte[1 << 20]);
            while (rig.rank(0).link(1).write(filler, 0, filler.byteSize()) > 0) {
                rig.rank(0).transport().poll();
            }
            rig.rank(1).close();
            rig.pumpUntil(() -> rig.rank(0).deaths().containsKey(1));
        }
    }

    private static Rig connected(String rdma) {
        Rig rig = new Rig(StreamChecks.job(2, Map.of(Setting.UCX_RDMA, rdma)));
        rig.transfer(0, 1, new byte[] {1});
        return rig;
    }

    /** Rank 1 is not polled meanwhile. */
    private static long writeUntilStuck(Rig rig, MemorySegment payload) {
        long taken = rig.rank(0).link(1).writeSteady(NOTHING, 0, 0, payload, 0, BYTES);
        assertThat(taken).isLessThan(BYTES);
        assertThat(((UcxLink) rig.rank(0).link(1)).endpoint.isSending()).isTrue();
        return taken;
    }
}
