package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Layouts on the origin, target and result side. */
class LayoutsTest {
    private static final int SMALL = 24;
    /** More than two frames hold. */
    private static final int LARGE = 9_000;

    private static final int ZONES = 5;

    @OnEveryMedium
    void everyOperationFollowsItsLayoutsInEveryEpoch(Medium medium) {
        List<Selection> shapes = Selection.all(SMALL);
        Scene.onEveryKind(medium, ZONES * Selection.room(SMALL), scene -> {
            int turn = 0;
            for (Synchronisation epoch : Synchronisation.values()) {
                turn++;
                for (int i = 0; i < shapes.size(); i++) {
                    new Round(scene, shapes, i, turn).play(epoch, scene.previous(), scene.next());
                }
            }
        });
    }

    @OnEveryMedium
    void layoutsWorkOnTheOwnPart(Medium medium) {
        List<Selection> shapes = Selection.all(SMALL);
        Scene.onEveryKindAndMechanism(medium, ZONES * Selection.room(SMALL), scene -> {
            for (int i = 0; i < shapes.size(); i++) {
                new Round(scene, shapes, i, i).play(Synchronisation.LOCK, scene.rank(), scene.rank());
            }
        });
    }

    @OnEveryMedium
    void largeLayoutsAreCutAtWholeElements(Medium medium) {
        List<Selection> shapes = Selection.all(LARGE);
        Scene.onEveryKindAndMechanism(medium, ZONES * Selection.room(LARGE), scene -> {
            for (int i = 2; i < shapes.size(); i += 2) {
                new Round(scene, shapes, i, 3).play(Synchronisation.LOCK, scene.previous(), scene.next());
            }
        });
    }

    @OnEveryMedium
    void aPutTransposesAMatrix(Medium medium) {
        int rows = 30;
        int columns = 70;
        Layout byColumn = Layout.strided(DataType.LONG, columns, 1, rows).repeat(rows, Long.BYTES);
        Layout byRow = Layout.contiguous(DataType.LONG, (long) rows * columns);
        Scene.onEveryKind(medium, rows * columns, scene -> {
            MemorySegment matrix = ofArray(Scene.pattern(rows * columns, scene.rank()));
            scene.window().put(scene.next(), scene.at(scene.next(), 0), byColumn, matrix, 0, byRow);
            scene.window().fence();
            long[] sent = Scene.pattern(rows * columns, scene.previous());
            long[] transposed = new long[sent.length];
            Arrays.setAll(transposed, i -> sent[i % rows * columns + i / rows]);
            assertThat(scene.load(0, sent.length)).isEqualTo(transposed);
        });
    }

    /** One epoch with a put, a get, a replace, a sum and a fetching sum, each in a zone of its own. */
    private static final class Round {
        private final Scene scene;
        private final Selection there;
        private final Selection here;
        private final Selection back;
        private final int room;

        Round(Scene scene, List<Selection> shapes, int index, int turn) {
            this.scene = scene;
            this.there = shapes.get(index);
            this.here = shapes.get((index + turn) % shapes.size());
            this.back = shapes.get((index + 2 * turn) % shapes.size());
            this.room = Selection.room(there.indices().length);
        }

        void play(Synchronisation epoch, int origin, int target) {
            long[] before = Scene.pattern(room, scene.rank());
            for (int zone = 0; zone < ZONES; zone++) {
                scene.store(zone * room, before);
            }
            long[] got = Scene.filled(room, -1);
            long[] fetched = Scene.filled(room, -1);
            epoch.around(scene, origin, target, () -> access(target, got, fetched));

            long[] read = there.pick(Scene.pattern(room, target));
            assertThat(got).isEqualTo(back.combined(Scene.filled(room, -1), Op.REPLACE, read));
            assertThat(fetched).isEqualTo(got);
            long[] sent = here.pick(source(origin));
            List<Op> effects = List.of(Op.REPLACE, Op.NO_OP, Op.REPLACE, Op.SUM, Op.SUM);
            for (int zone = 0; zone < ZONES; zone++) {
                assertThat(scene.load(zone * room, room))
                        .as("zone %d, %s, %s", zone, epoch, there.layout())
                        .isEqualTo(there.combined(before, effects.get(zone), sent));
            }
        }

        private long[] source(int rank) {
            return Scene.pattern(room, 10 + rank);
        }

        private void access(int target, long[] got, long[] fetched) {
            Window window = scene.window();
            MemorySegment source = ofArray(source(scene.rank()));
            Layout layout = there.layout();
            window.put(target, scene.at(target, 0), layout, source, 0, here.layout());
            window.get(target, scene.at(target, room), layout, ofArray(got), 0, back.layout());
            window.accumulate(target, scene.at(target, 2L * room), layout, Op.REPLACE, source, 0, here.layout());
            window.accumulate(target, scene.at(target, 3L * room), layout, Op.SUM, source, 0, here.layout());
            long last = scene.at(target, 4L * room);
            window.getAccumulate(
                    target, last, layout, Op.SUM, source, 0, here.layout(), ofArray(fetched), 0, back.layout());
        }
    }
}
