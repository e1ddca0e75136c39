package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Epoch;
import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The asynchronous forms, and calls that move nothing. */
class RequestsTest {
    private static final int LARGE = 1 << 16;

    @OnEveryMedium
    void allFourRequestsPassATokenRound(Medium medium) {
        Scene.onEveryKind(medium, 2, scene -> {
            Window window = scene.window();
            if (scene.rank() > 0) {
                scene.hear(scene.previous());
            }
            long[] token = new long[1];
            long[] earlier = new long[1];
            window.getAsync(0, scene.at(0, 0), ofArray(token)).await();
            assertThat(token).containsExactly(scene.rank());
            token[0]++;
            Request.awaitAll(
                    window.putAsync(0, scene.at(0, 0), ofArray(token)),
                    window.accumulateAsync(0, scene.at(0, 1), Op.SUM, DataType.LONG, ofArray(token)),
                    window.getAccumulateAsync(
                            0, scene.at(0, 1), Op.REPLACE, DataType.LONG, ofArray(token), ofArray(earlier)));
            assertThat(earlier).containsExactly(2L * scene.rank() + 1);
            window.flush(0);
            if (scene.next() > 0) {
                scene.tell(scene.next());
            }
        });
    }

    @OnEveryMedium
    void aPipelineFetchesComputesAndWritesBack(Medium medium) {
        int block = 500;
        int blocks = 12;
        Scene.onEveryKind(medium, block * blocks, scene -> {
            scene.store(0, Scene.pattern(block * blocks, scene.rank()));
            long[][] buffers = new long[3][block];
            List<Request<?>> puts = new ArrayList<>();
            Synchronisation.LOCK_ALL.aroundRing(scene, () -> {
                for (int i = 0; i < blocks; i++) {
                    int free = i < buffers.length ? i : Request.awaitAny(puts);
                    long[] buffer = buffers[free];
                    long offset = scene.at(scene.next(), (long) i * block);
                    scene.window()
                            .getAsync(scene.next(), offset, ofArray(buffer))
                            .await();
                    Arrays.setAll(buffer, index -> -buffer[index]);
                    if (free < puts.size()) {
                        puts.remove(free);
                    }
                    puts.add(free, scene.window().putAsync(scene.next(), offset, ofArray(buffer)));
                }
            });
            assertThat(scene.load(0, block * blocks))
                    .isEqualTo(LongStream.of(Scene.pattern(block * blocks, scene.rank()))
                            .map(word -> -word)
                            .toArray());
        });
    }

    @OnEveryMedium
    void aSourceMayChangeOnceItsRequestIsOver(Medium medium) {
        Scene.onEveryKind(medium, 2 * LARGE, scene -> {
            int next = scene.next();
            for (int count : new int[] {1, LARGE}) {
                MemorySegment source = Arena.ofAuto().allocate(JAVA_LONG, count);
                long[] values = Scene.pattern(count, count);
                Synchronisation.LOCK.aroundRing(scene, () -> {
                    scene.window()
                            .putAsync(next, scene.at(next, 0), source.copyFrom(ofArray(values)))
                            .await();
                    source.fill((byte) -1).copyFrom(ofArray(values));
                    scene.window()
                            .accumulateAsync(next, scene.at(next, LARGE), Op.MAX, DataType.LONG, source)
                            .await();
                    source.fill(Byte.MAX_VALUE);
                });
                assertThat(scene.load(0, count)).isEqualTo(values);
                assertThat(scene.load(LARGE, count)).isEqualTo(values);
            }
        });
    }

    @OnEveryMedium
    void anUnlockEndsAGetAndALaterWaitLeavesItsBufferAlone(Medium medium) {
        Scene.onEveryKind(medium, LARGE, scene -> {
            scene.store(0, Scene.pattern(LARGE, scene.rank()));
            scene.job().barrier();
            long[] got = new long[LARGE];
            Request<?> get;
            try (Epoch _ = scene.window().lockAll()) {
                get = scene.window().getAsync(scene.next(), scene.at(scene.next(), 0), ofArray(got));
            }
            assertThat(got).isEqualTo(Scene.pattern(LARGE, scene.next()));
            Arrays.fill(got, 0);
            get.await();
            assertThat(got).isEqualTo(new long[LARGE]);
        });
    }

    @OnEveryMedium
    @SuppressWarnings("ThreadPriorityCheck") // Polling is the subject, and the ranks outnumber the cores.
    void pollingEndsAPutUnderAContendedLock(Medium medium) {
        Scene.onEveryKind(medium, LARGE, scene -> {
            Scene.during(scene.window().lock(0), () -> {
                Request<?> put =
                        scene.window().putAsync(0, scene.at(0, 0), ofArray(Scene.filled(LARGE, scene.rank() + 1)));
                while (!put.test()) {
                    Thread.yield();
                }
            });
            scene.job().barrier();
            long[] words = scene.get(0, 0, LARGE);
            assertThat(words[0]).isPositive();
            assertThat(words).isEqualTo(Scene.filled(LARGE, words[0]));
        });
    }

    @OnEveryMedium
    void callsOfNoElementsDoNothing(Medium medium) {
        Scene.onEveryKindAndMechanism(medium, 1, scene -> {
            scene.store(0, 5);
            for (Synchronisation epoch : Synchronisation.values()) {
                epoch.aroundRing(scene, () -> {
                    moveNothing(scene.window(), scene.next(), scene.at(scene.next(), 0));
                    moveNothing(scene.window(), scene.rank(), scene.at(scene.rank(), 1));
                });
                assertThat(scene.load(0)).isEqualTo(5);
            }
        });
    }

    private static void moveNothing(Window window, int target, long offset) {
        MemorySegment none = ofArray(new long[0]);
        Layout empty = Layout.strided(DataType.LONG, 0, 1, 2);
        window.put(target, offset, none);
        window.get(target, offset, none);
        window.accumulate(target, offset, Op.REPLACE, DataType.LONG, none);
        window.getAccumulate(target, offset, Op.REPLACE, DataType.LONG, none, none);
        window.put(target, offset, empty, none, 0, empty);
        window.get(target, offset, empty, none, 0, empty);
        window.accumulate(target, offset, empty, Op.REPLACE, none, 0, empty);
        Request.awaitAll(
                window.putAsync(target, offset, none),
                window.getAsync(target, offset, none),
                window.accumulateAsync(target, offset, Op.REPLACE, DataType.LONG, none),
                window.getAccumulateAsync(target, offset, Op.REPLACE, DataType.LONG, none, none));
    }
}
