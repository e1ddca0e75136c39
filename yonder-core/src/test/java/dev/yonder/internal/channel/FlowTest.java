package dev.yonder.internal.channel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks 1 and 2 send numbered frames to rank 0, which keeps them until the test releases them. */
class FlowTest {
    private static final int TYPE = 250;
    private static final int WINDOW = 4096;
    private static final int POOL = 8192;
    private static final int COST = Frame.cost(Long.BYTES);

    private final List<List<Long>> arrived = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    private final long[] sent = new long[3];
    private final int[] released = new int[3];
    private SteppedEngines job;
    private Engine receiver;

    private void start(String policy) {
        job = new SteppedEngines(
                3,
                Map.of(
                        Setting.FLOW_POLICY,
                        policy,
                        Setting.EAGER_BYTES,
                        "64",
                        Setting.FLOW_PEER_BYTES,
                        "" + WINDOW,
                        Setting.FLOW_POOL_BYTES,
                        "" + POOL));
        receiver = job.engines.getFirst();
        receiver.frames().register(TYPE, frame -> arrived.get(frame.source()).add(frame.word(0)));
    }

    @AfterEach
    void stop() {
        job.close();
        assertThat(job.failures).isEmpty();
    }

    private void send(int rank, int count) {
        for (int i = 0; i < count; i++) {
            job.engines
                    .get(rank)
                    .peer(0)
                    .force(Traffic.TAGGED, TYPE, 1, 0)
                    .word(sent[rank]++)
                    .end();
        }
        job.settle();
    }

    private void releaseAll(int rank) {
        while (released[rank] < arrived.get(rank).size()) {
            for (; released[rank] < arrived.get(rank).size(); released[rank]++) {
                receiver.peer(rank).release(Traffic.TAGGED, COST);
            }
            job.settle();
        }
    }

    private int window(int rank) {
        return ((CreditFlow) receiver.peer(rank).flow(Traffic.TAGGED.code)).window();
    }

    @ParameterizedTest
    @ValueSource(strings = {"credits", "optimistic"})
    void countersWrapAndNothingIsLostOrRepeated(String policy) {
        start(policy);
        int count = 2 * (Integer.MAX_VALUE - CreditFlow.START);
        send(1, count);
        assertThat(arrived.get(1).size() * COST).isBetween(POOL - COST, POOL + WINDOW);
        releaseAll(1);
        assertThat(arrived.get(1)).isEqualTo(LongStream.range(0, count).boxed().toList());
    }

    @Test
    void aBusySenderGetsThePoolAndAQuietOneGivesItBack() {
        start("credits");
        send(1, 1000);
        assertThat(window(1)).isEqualTo(WINDOW + POOL);
        send(2, 1000);
        assertThat(window(2)).isEqualTo(WINDOW);
        assertThat(arrived.get(2)).hasSize(WINDOW / COST);

        releaseAll(1);
        job.inspect();
        job.inspect();
        assertThat(window(1)).isEqualTo(WINDOW);
        assertThat(window(2)).isEqualTo(WINDOW + POOL);
        assertThat(arrived.get(2)).hasSize((WINDOW + POOL) / COST);
    }

    @Test
    void creditRidesOnReturnTrafficAndGoesAloneOnceHalfIsOwed() {
        start("credits");
        int full = WINDOW / COST;
        FlowControl sender = job.engines.get(1).peer(0).flow(Traffic.TAGGED.code);
        job.engines.get(1).frames().register(TYPE, frame -> {});
        send(1, full);
        Peer peer = receiver.peer(1);

        peer.release(Traffic.TAGGED, full / 4 * COST);
        assertThat(peer.hasUnsent()).isFalse();
        peer.post(TYPE);
        job.settle();
        assertThat(sender.maySend(full / 4 * COST)).isTrue();

        peer.release(Traffic.TAGGED, (full / 2 + 1) * COST);
        assertThat(peer.hasUnsent()).isTrue();
        assertThat(window(1)).isEqualTo(WINDOW);
    }

    @Test
    void aFullPoolRefusesAndEachRefusalStartsAnEpoch() {
        start("optimistic");
        OptimisticFlow sender = (OptimisticFlow) job.engines.get(1).peer(0).flow(Traffic.TAGGED.code);
        send(1, POOL / COST);
        assertThat(sender.epoch()).isZero();
        send(1, 10);
        assertThat(sender.epoch()).isEqualTo(1);
        assertThat(arrived.get(1)).hasSize(POOL / COST);

        send(2, 1);
        assertThat(arrived.get(2)).hasSize(1);
        releaseAll(1);
        assertThat(arrived.get(1))
                .isEqualTo(LongStream.range(0, sent[1]).boxed().toList());
    }
}
