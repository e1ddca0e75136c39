package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Locks and flushes. */
class PassiveTargetTest {
    private static final int LARGE = 1 << 15;

    @OnEveryMedium
    void emptyEpochsLeaveEveryLockFree(Medium medium) {
        Scene.onEveryKind(medium, 0, scene -> {
            Window window = scene.window();
            for (int target = 0; target < Scene.RANKS; target++) {
                window.lock(target).close();
                window.lockShared(target).close();
            }
            Scene.during(window.lockAll(), () -> {
                window.flush(scene.next());
                window.flushLocal(scene.rank());
                window.flushLocalAll();
                window.flushAll();
            });
            scene.job().barrier();
            assertThat(window.tryLock(scene.next(), Duration.ofSeconds(20))).hasValueSatisfying(Epoch::close);
        });
    }

    @OnEveryMedium
    void locksOnManyTargetsNest(Medium medium) {
        Scene.onEveryKind(medium, 1, scene -> {
            for (int round = 0; round < 5; round++) {
                List<Epoch> held = IntStream.range(0, Scene.RANKS)
                        .mapToObj(scene.window()::lock)
                        .toList();
                long count = scene.get(0, 0);
                for (int target = 0; target < Scene.RANKS; target++) {
                    assertThat(scene.get(target, 0)).isEqualTo(count);
                    scene.put(target, 0, count + 1);
                }
                (round % 2 == 0 ? held : held.reversed()).forEach(Epoch::close);
            }
            scene.job().barrier();
            assertThat(scene.load(0)).isEqualTo(5 * Scene.RANKS);
        });
    }

    @OnEveryMedium
    void readersAndWritersContendForOneLock(Medium medium) {
        Scene.onEveryKind(medium, 2, scene -> {
            for (int round = 0; round < 20; round++) {
                Scene.during(scene.window().lock(0), () -> {
                    scene.increment(0, 0);
                    scene.increment(0, 1);
                });
                Scene.during(
                        scene.window().lockShared(0),
                        () -> assertThat(scene.get(0, 0)).isEqualTo(scene.get(0, 1)));
            }
            scene.job().barrier();
            assertThat(scene.get(0, 0, 2)).containsOnly(20 * Scene.RANKS);
        });
    }

    @OnEveryMedium
    void epochsWaitWhileTheOwnerHoldsItsLock(Medium medium) {
        Scene.onEveryKind(medium, 1, scene -> {
            Window window = scene.window();
            if (scene.rank() == 0) {
                Scene.during(window.lock(0), () -> {
                    for (int partner = 1; partner < Scene.RANKS; partner++) {
                        scene.tell(partner);
                        scene.hear(partner);
                    }
                    scene.store(0, 42);
                });
            } else {
                scene.hear(0);
                assertThat(window.tryLockShared(0, Duration.ZERO)).isEmpty();
                scene.tell(0);
                Epoch epoch = scene.rank() == 1 ? window.lock(0) : window.lockShared(0);
                Scene.during(epoch, () -> assertThat(scene.get(0, 0)).isEqualTo(42));
            }
        });
    }

    @OnEveryMedium
    void aTokenGoesRoundThroughAThirdRanksPart(Medium medium) {
        Scene.onEveryKind(
                medium,
                1,
                scene -> Scene.during(scene.window().lockAll(), () -> {
                    for (int turn = scene.rank(); turn < 5 * Scene.RANKS; turn += Scene.RANKS) {
                        if (turn > 0) {
                            scene.hear(scene.previous());
                        }
                        assertThat(scene.get(scene.next(), 0)).isEqualTo(turn);
                        scene.put(scene.previous(), 0, turn + 1);
                        scene.window().flush(scene.previous());
                        scene.tell(scene.next());
                    }
                    if (scene.rank() == 0) {
                        scene.hear(scene.previous());
                    }
                }));
    }

    @OnEveryMedium
    void flushLocalBringsFetchedData(Medium medium) {
        Scene.onEveryKind(medium, LARGE, scene -> {
            scene.store(0, Scene.pattern(LARGE, scene.rank()));
            scene.job().barrier();
            int next = scene.next();
            for (int count : new int[] {1, 100, LARGE}) {
                long[] got = new long[count];
                scene.window().getAsync(next, scene.at(next, 0), ofArray(got));
                scene.window().flushLocal(next);
                assertThat(got).isEqualTo(Scene.pattern(count, next));
                long[] fetched = new long[count];
                scene.window()
                        .getAccumulateAsync(
                                next, scene.at(next, 0), Op.NO_OP, DataType.LONG, MemorySegment.NULL, ofArray(fetched));
                scene.window().flushLocalAll();
                assertThat(fetched).isEqualTo(got);
            }
        });
    }

    @OnEveryMedium
    void flushLocalFreesTheSourcesOfAccumulates(Medium medium) {
        Layout even = Layout.strided(DataType.LONG, LARGE / 2, 1, 2);
        Scene.onEveryKindAndMechanism(medium, LARGE, scene -> {
            Window window = scene.window();
            int next = scene.next();
            long[] source = new long[LARGE];
            for (int round = 1; round <= 3; round++) {
                Arrays.fill(source, round);
                window.accumulateAsync(next, scene.at(next, 0), Op.SUM, DataType.LONG, ofArray(source));
                window.flushLocal(next);
            }
            Arrays.fill(source, 100);
            for (int round = 0; round < 8; round++) {
                window.accumulateAsync(next, scene.at(next, round % 2), even, Op.SUM, ofArray(source), 0, even);
            }
            window.flushLocal(next);
            Arrays.fill(source, -1);
            window.fence();
            assertThat(scene.load(0, LARGE)).isEqualTo(Scene.filled(LARGE, 406));
        });
    }

    @OnEveryMedium
    void afterAFlushOrAnUnlockEveryoneSeesEachKindOfWrite(Medium medium) {
        Scene.onEveryKindAndMechanism(medium, 5, scene -> {
            Window window = scene.window();
            int target = scene.next();
            List<Consumer<Runnable>> completions = List.of(
                    writes -> Scene.during(window.lock(target), writes),
                    writes -> Scene.during(window.lockAll(), writes),
                    writes -> inOrder(writes, () -> window.flush(target)),
                    writes -> inOrder(writes, window::flushAll));
            for (int round = 1; round <= completions.size(); round++) {
                long value = round;
                completions.get(round - 1).accept(() -> writeInEveryWay(scene, target, value));
                // The news reaches the target only by way of the third rank.
                scene.tell(scene.previous());
                scene.hear(scene.next());
                scene.tell(scene.previous());
                assertThat(scene.get(scene.previous(), 0, 5)).containsOnly(value);
                scene.window()
                        .mapped(scene.previous())
                        .ifPresent(part -> assertThat(part.toArray(JAVA_LONG)).containsOnly(value));
                scene.hear(scene.next());
                assertThat(scene.load(0, 5)).containsOnly(value);
                scene.job().barrier();
            }
        });
    }

    private static void inOrder(Runnable first, Runnable second) {
        first.run();
        second.run();
    }

    private static void writeInEveryWay(Scene scene, int target, long value) {
        scene.compareAndExchange(target, 0, value - 1, value);
        scene.fetchAndOp(target, 1, Op.SUM, 1);
        scene.getAccumulate(target, 2, Op.REPLACE, value);
        scene.accumulate(target, 3, Op.MAX, value);
        scene.put(target, 4, value);
    }

    @OnEveryMedium
    void aFlushShowsThroughAnotherWindowOnTheSameMemory(Medium medium) {
        Scene.onEveryKind(medium, LARGE, scene -> {
            try (Window twin = Window.expose(scene.job(), scene.own())) {
                int next = scene.next();
                scene.put(next, 0, Scene.pattern(LARGE, 1));
                scene.window().flush(next);
                long[] got = new long[LARGE];
                twin.get(next, 0, got);
                assertThat(got).isEqualTo(Scene.pattern(LARGE, 1));
                twin.accumulateLong(next, 0, Op.REPLACE, -5);
                twin.flush(next);
                assertThat(scene.get(next, 0)).isEqualTo(-5);
                twin.fence();
            }
        });
    }
}
