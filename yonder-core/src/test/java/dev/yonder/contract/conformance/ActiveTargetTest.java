package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Fences, and post, start, complete and wait. */
class ActiveTargetTest {
    private static final int LARGE = 1 << 16;

    @OnEveryMedium
    void oneFenceEndsAnEpochAndBeginsTheNext(Medium medium) {
        Scene.onEveryKind(medium, 6, scene -> {
            for (int round = 1; round <= 10; round++) {
                // Words alternate, since a neighbour may already be in the next epoch.
                int half = round % 2 * 3;
                scene.put(scene.next(), half, 100L * round + scene.rank());
                scene.store(half + 1, -100L * round - scene.rank());
                scene.accumulate(0, half + 2, Op.SUM, scene.rank() + 1);
                scene.window().fence();
                assertThat(scene.load(half)).isEqualTo(100L * round + scene.previous());
                assertThat(scene.get(scene.next(), half + 1)).isEqualTo(-100L * round - scene.next());
                assertThat(scene.load(half + 2)).isEqualTo(scene.rank() == 0 ? 6L * ((round + 1) / 2) : 0);
            }
        });
    }

    @OnEveryMedium
    @SuppressWarnings("ThreadPriorityCheck") // Polling is the subject, and the ranks outnumber the cores.
    void groupsExchangeUnderPostAndStart(Medium medium) {
        Scene.onEveryKind(medium, Scene.RANKS + 1, scene -> {
            Window window = scene.window();
            int[] others = {scene.next(), scene.previous()};
            for (int round = 1; round <= 4; round++) {
                scene.store(Scene.RANKS, 10L * round + scene.rank());
                window.post(others);
                window.start(others);
                for (int other : others) {
                    scene.put(other, scene.rank(), round);
                    assertThat(scene.get(other, Scene.RANKS)).isEqualTo(10L * round + other);
                }
                window.complete();
                if (round % 2 == 0) {
                    window.awaitComplete();
                } else {
                    while (!window.testComplete()) {
                        Thread.yield();
                    }
                }
                assertThat(new long[] {scene.load(others[0]), scene.load(others[1])})
                        .containsOnly(round);
            }
        });
    }

    @OnEveryMedium
    void aLargePutEndsWhileItsTargetWaitsForAMessage(Medium medium) {
        Scene.onEveryKind(medium, LARGE, scene -> {
            if (scene.rank() == 0) {
                scene.window().start(1, 2);
                scene.put(1, 0, Scene.pattern(LARGE, 1));
                scene.put(2, 0, Scene.pattern(LARGE, 2));
                scene.window().complete();
                scene.tell(1);
                scene.tell(2);
            } else {
                scene.window().post(0);
                scene.hear(0);
                scene.window().awaitComplete();
                assertThat(scene.load(0, LARGE)).isEqualTo(Scene.pattern(LARGE, scene.rank()));
            }
        });
    }

    @OnEveryMedium
    void emptyEpochsOnEmptyWindowsMatch(Medium medium) {
        Scene.onEveryKind(medium, 0, scene -> {
            Window window = scene.window();
            window.post();
            window.start();
            window.complete();
            assertThat(window.testComplete()).isTrue();

            window.post(scene.previous());
            window.start(scene.next());
            assertThat(window.testComplete()).isFalse();
            scene.job().barrier();
            window.complete();
            window.awaitComplete();
        });
    }

    @OnEveryMedium
    void startIsNotEndedByThePostOfALaterEpoch(Medium medium) {
        Scene.onEveryKind(medium, 1, scene -> {
            Window window = scene.window();
            if (scene.rank() == 0) {
                scene.hear(2);
                scene.tell(1);
                for (int target = 1; target <= 2; target++) {
                    window.start(target);
                    assertThat(scene.get(target, 0)).isEqualTo(target);
                    window.complete();
                }
                return;
            }
            if (scene.rank() == 1) {
                scene.hear(0);
            }
            scene.store(0, scene.rank());
            window.post(0);
            if (scene.rank() == 2) {
                scene.tell(0);
            }
            window.awaitComplete();
        });
    }

    @OnEveryMedium
    void aTargetMayChangeWhatWasReadOnceTheEpochIsOver(Medium medium) {
        Scene.onEveryKind(medium, LARGE, scene -> {
            for (Synchronisation epoch : Synchronisation.values()) {
                scene.store(0, Scene.pattern(LARGE, scene.rank()));
                long[] got = new long[LARGE];
                List<Request<?>> gets = new ArrayList<>();
                long offset = scene.at(scene.next(), 0);
                epoch.aroundRing(scene, () -> gets.add(scene.window().getAsync(scene.next(), offset, ofArray(got))));
                scene.own().fill((byte) -1);
                Request.awaitAll(gets);
                assertThat(got).as("%s", epoch).isEqualTo(Scene.pattern(LARGE, scene.next()));
            }
        });
    }

    @OnEveryMedium
    void epochsOfEveryKindAlternate(Medium medium) {
        Scene.onEveryKind(medium, 1, scene -> {
            long total = 0;
            for (Synchronisation first : Synchronisation.values()) {
                for (Synchronisation second : Synchronisation.values()) {
                    first.aroundRing(scene, () -> scene.increment(scene.next(), 0));
                    second.aroundRing(scene, () -> scene.accumulate(scene.next(), 0, Op.SUM, 10));
                    total += 11;
                    assertThat(scene.load(0)).as("%s, %s", first, second).isEqualTo(total);
                }
            }
        });
    }

    @OnEveryMedium
    void thousandsOfSmallWritesShareAnEpoch(Medium medium) {
        int count = 1000;
        Scene.onEveryKind(medium, 1 + Scene.RANKS * count, scene -> {
            for (int i = 0; i < count; i++) {
                for (int target = 0; target < Scene.RANKS; target++) {
                    int index = 1 + i * Scene.RANKS + scene.rank();
                    scene.window().putLong(target, scene.at(target, index), index);
                    scene.window().accumulateLong(target, scene.at(target, 0), Op.SUM, 1);
                }
            }
            scene.window().fence();
            assertThat(scene.load(0)).isEqualTo((long) Scene.RANKS * count);
            assertThat(scene.load(1, Scene.RANKS * count))
                    .isEqualTo(LongStream.rangeClosed(1, (long) Scene.RANKS * count)
                            .toArray());
        });
    }

    @OnEveryMedium
    void manySmallAndLargeGetsShareAnEpoch(Medium medium) {
        int words = (128 << 10) / Long.BYTES;
        Scene.onEveryKind(medium, words, scene -> {
            scene.store(0, Scene.pattern(words, scene.rank()));
            long[][] large = new long[16][words];
            long[] small = new long[1000];
            int next = scene.next();
            Synchronisation.FENCE.aroundRing(scene, () -> {
                for (long[] into : large) {
                    scene.window().getAsync(next, scene.at(next, 0), ofArray(into));
                }
                for (int i = 0; i < small.length; i++) {
                    scene.window()
                            .getAsync(next, scene.at(next, i), ofArray(small).asSlice(8L * i, 8));
                }
            });
            assertThat(small).isEqualTo(Scene.pattern(small.length, next));
            for (long[] got : large) {
                assertThat(got).isEqualTo(Scene.pattern(words, next));
            }
        });
    }
}
