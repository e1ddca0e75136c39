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
    private static final int COST = Frame.cost(BYTES);
    private static final int FULL = CreditFlow.MEDIUM_ROOM / COST;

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

    /** Tries often enough for any wish to be answered, and gives how many frames went. */
    private int sendMedium(int rank) {
        int sent = 0;
        for (int i = 0; i < 4 * FULL; i++) {
            FrameWriter frame = way(rank).beginMedium(Traffic.TAGGED, TYPE, 0, BYTES);
            if (frame != null) {
                frame.longPayload(MemorySegment.ofArray(new byte[BYTES])).send();
                sent++;
            }
            job.settle();
        }
        return sent;
    }

    private int window(int rank) {
        return ((CreditFlow) receiver.peer(rank).flow(Traffic.TAGGED.code)).window();
    }

    @Test
    void mediumFramesStopAtTheirRoomAndGoOnWhenItIsFree() {
        start(Map.of());
        for (int round = 0; round < 3; round++) {
            assertThat(sendMedium(1)).isEqualTo(FULL);
            receiver.peer(1).release(Traffic.TAGGED, FULL * COST);
            job.settle();
        }
    }

    @Test
    void theyTakeNoMoreOfAWindowThatSmallFramesHaveGrown() {
        start(Map.of());
        int small = 4 * CreditFlow.MEDIUM_ROOM / Frame.cost(0);
        sendSmall(1, small);
        assertThat(window(1)).isGreaterThan(3 * CreditFlow.MEDIUM_ROOM);
        assertThat(sendMedium(1)).isZero();

        receiver.peer(1).release(Traffic.TAGGED, small * Frame.cost(0));
        job.settle();
        assertThat(sendMedium(1)).isEqualTo(FULL);
    }

    @Test
    void theyLeaveMostOfThePoolAndRoomForAnEagerFrame() {
        start(Map.of(Setting.FLOW_POOL_BYTES, "2m"));
        int base = window(2);
        assertThat(sendMedium(1)).isEqualTo(FULL);
        assertThat(sendMedium(2)).isEqualTo(3);
        assertThat(window(2)).isEqualTo(base);
        assertThat(way(2).begin(Traffic.TAGGED, TYPE, 0, 16 << 10)).isNotNull();
    }

    @Test
    void theOptimisticPolicyHasNone() {
        start(Map.of(Setting.FLOW_POLICY, "optimistic"));
        assertThat(sendMedium(1)).isZero();
    }
}
