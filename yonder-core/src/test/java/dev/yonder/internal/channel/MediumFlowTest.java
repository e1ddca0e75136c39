package dev.yonder.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Ranks 1 and 2 send medium frames to rank 0, which keeps their room until the test releases it. */
class MediumFlowTest {
    private static final int TYPE = 250;
    private static final int BYTES = 32 << 10;
    private static final int COST = Frame.cost(BYTES) + 512;
    private static final int FULL = CreditFlow.MOST_MEDIUM_WINDOW / COST;

    private SteppedEngines job;
    private Engine receiver;

    private void start(Map<Setting, String> settings) {
        job = new SteppedEngines(3, settings);
        receiver = job.engines.getFirst();
        receiver.frames().register(TYPE, _ -> {});
        sendSmall(1, 1);
        sendSmall(2, 1);
    }

    @AfterEach
    void stop() {
        job.close();
        assertThat(job.failures).isEmpty();
    }

    private Peer way(int rank) {
        return job.engines.get(rank).peer(0);
    }

    private void sendSmall(int rank, int count) {
        for (int i = 0; i < count; i++) {
            way(rank).force(Traffic.TAGGED, TYPE, 0, 0).end();
        }
        job.settle();
    }

    /** Tries often enough for every request for room to be answered, and gives how many frames went. */
    private int sendMedium(int rank) {
        int sent = 0;
        for (int i = 0; i < 4 * FULL; i++) {
            FrameWriter frame = way(rank).beginMedium(Traffic.TAGGED, TYPE, 0, BYTES);
            if (frame != null) {
                frame.payload(MemorySegment.ofArray(new byte[BYTES]), 0, BYTES).send();
                sent++;
            }
            job.settle();
        }
        return sent;
    }

    private void release(int rank, int frames) {
        for (int i = 0; i < frames; i++) {
            receiver.peer(rank).release(Traffic.TAGGED, COST);
        }
        job.settle();
    }

    private CreditFlow flow(int rank) {
        return (CreditFlow) receiver.peer(rank).flow(Traffic.TAGGED.code);
    }

    @Test
    void mediumFramesStopAtTheirRoomAndGoOnWhenItIsFree() {
        start(Map.of());
        assertThat(sendMedium(1)).isEqualTo(FULL);
        for (int round = 0; round < 3; round++) {
            release(1, FULL);
            assertThat(sendMedium(1)).isEqualTo(FULL);
        }
    }

    @Test
    void theyTakeNoRoomFromSmallFrames() {
        start(Map.of());
        int base = flow(1).window();
        assertThat(sendMedium(1)).isEqualTo(FULL);
        sendSmall(1, base / Frame.cost(0) - 1);
        assertThat(way(1).hasQueued()).isFalse();
        assertThat(flow(1).window()).isEqualTo(base);
    }

    @Test
    void theSmallestOneIsToldFromTheLargestEagerFrame() {
        start(Map.of());
        int eager = 16 << 10;
        assertThat(way(1).begin(Traffic.TAGGED, TYPE, Frame.MOST_WORDS, eager)).isNotNull();
        assertThat(way(1).beginMedium(Traffic.TAGGED, TYPE, 0, eager + 1)).isNull();
    }

    @Test
    void aQuietSenderGivesTheirPoolToTheNext() {
        start(Map.of(Setting.FLOW_POOL_BYTES, "4m"));
        assertThat(sendMedium(1)).isEqualTo(FULL);
        assertThat(sendMedium(2)).isZero();
        release(1, FULL);
        for (int i = 0; i < 3; i++) {
            job.inspect();
        }
        assertThat(flow(1).mediumWindow()).isZero();
        assertThat(sendMedium(2)).isEqualTo(FULL);
    }

    @Test
    void aDeadSendersRoomComesBackAsItsFramesAreReceived() {
        start(Map.of());
        release(1, sendMedium(1));
        FrameWriter last = way(1).beginMedium(Traffic.TAGGED, TYPE, 0, BYTES);
        last.payload(MemorySegment.ofArray(new byte[BYTES]), 0, BYTES).send();
        job.settle();
        receiver.peer(1).markDead();
        assertThat(flow(1).mediumWindow()).isEqualTo(COST);
        release(1, 1);
        assertThat(flow(1).mediumWindow()).isZero();
    }

    @Test
    void theOptimisticPolicyHasNone() {
        start(Map.of(Setting.FLOW_POLICY, "optimistic"));
        assertThat(sendMedium(1)).isZero();
    }
}
