package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Atomicity and ordering of accumulates and fetching atomics, with both mechanisms. */
class AtomicsTest {
    private static final int ROUNDS = 40;
    private static final int LARGE = 1 << 15;

    @OnEveryMedium
    void smallAccumulatesDoNotOvertakeALargeOne(Medium medium) {
        Scene.onEveryKindAndMechanism(medium, LARGE, scene -> {
            Window window = scene.window();
            int next = scene.next();
            MemorySegment fives = ofArray(Scene.filled(LARGE, 5));
            window.accumulateAsync(next, scene.at(next, 0), Op.REPLACE, DataType.LONG, fives);
            window.accumulateLong(next, scene.at(next, LARGE - 1), Op.PRODUCT, 3);
            long[] between = new long[LARGE];
            window.getAccumulateAsync(next, scene.at(next, 0), Op.SUM, DataType.LONG, fives, ofArray(between));
            assertThat(scene.fetchAndOp(next, LARGE - 1, Op.REPLACE, 7)).isEqualTo(20);
            window.fence();
            assertThat(between).startsWith(5).endsWith(5, 15);
            assertThat(scene.load(LARGE - 2, 2)).containsExactly(10, 7);
        });
    }

    @OnEveryMedium
    void pairsKeepTheirOrderAndPickTheRightWinner(Medium medium) {
        List<DataType> pairs = Arrays.stream(DataType.values())
                .filter(type -> type.supports(Op.MAX_LOCATION))
                .toList();
        Scene.onEveryKindAndMechanism(medium, 6, scene -> {
            for (DataType type : pairs) {
                scene.own()
                        .copyFrom(
                                Pair.repeated(type, new Pair(1, 9), scene.own().byteSize()));
                scene.job().barrier();
                update(scene, 0, 0, Op.MAX_LOCATION, type, new Pair(Math.min(scene.rank(), 1) + 1, scene.rank()));
                update(scene, 0, 2, Op.MIN_LOCATION, type, new Pair(-scene.rank(), scene.rank()));
                update(scene, scene.next(), 4, Op.REPLACE, type, new Pair(50, 5));
                update(scene, scene.next(), 4, Op.MIN_LOCATION, type, new Pair(40, 4));
                update(scene, scene.next(), 4, Op.MAX_LOCATION, type, new Pair(45, 3));
                scene.window().fence();
                assertThat(read(scene, 0, 0, type)).as("%s", type).isEqualTo(new Pair(2, 1));
                assertThat(read(scene, 0, 2, type)).as("%s", type).isEqualTo(new Pair(-2, 2));
                assertThat(read(scene, scene.rank(), 4, type)).as("%s", type).isEqualTo(new Pair(45, 3));
                scene.job().barrier();
            }
        });
    }

    @OnEveryMedium
    void anAtomicReadNeverSeesHalfOfAReplace(Medium medium) {
        Scene.onEveryKindAndMechanism(medium, 2, scene -> {
            for (int round = 1; round <= ROUNDS; round++) {
                int value = round * Scene.RANKS + scene.rank();
                update(scene, 0, 0, Op.REPLACE, DataType.LONG_INT, new Pair(value, value));
                Pair seen = read(scene, 0, 0, DataType.LONG_INT);
                assertThat(seen.value()).isPositive().isEqualTo(seen.index());
            }
        });
    }

    private static void update(Scene scene, int target, int index, Op op, DataType type, Pair pair) {
        scene.window().accumulate(target, scene.at(target, index), op, type, Pair.repeated(type, pair, type.bytes()));
    }

    private static Pair read(Scene scene, int target, int index, DataType type) {
        MemorySegment result = ofArray(new long[type.bytes() / Long.BYTES]);
        scene.window().getAccumulate(target, scene.at(target, index), Op.NO_OP, type, MemorySegment.NULL, result);
        return Pair.in(result, type);
    }

    @OnEveryMedium
    void everyWayToDrawHandsOutEachNumberOnce(Medium medium) {
        Scene.onEveryKindAndMechanism(medium, 1, scene -> {
            List<LongSupplier> draws = List.of(
                    () -> scene.fetchAndOp(0, 0, Op.SUM, 1),
                    () -> scene.getAccumulate(0, 0, Op.SUM, 1)[0],
                    () -> drawByComparing(scene));
            long[] drawn = new long[ROUNDS];
            Arrays.setAll(
                    drawn, i -> draws.get((i + scene.rank()) % draws.size()).getAsLong());
            assertThat(drawn).isSorted();
            assertEachNumberOnce(scene, drawn);
        });
    }

    private static long drawByComparing(Scene scene) {
        long expected = 0;
        for (long found; (found = scene.compareAndExchange(0, 0, expected, expected + 1)) != expected; ) {
            expected = found;
        }
        return expected;
    }

    private static void assertEachNumberOnce(Scene scene, long[] drawn) {
        long[] all = Scene.gather(scene.job(), drawn);
        Arrays.sort(all);
        assertThat(all).isEqualTo(LongStream.range(0, all.length).toArray());
    }

    @OnEveryMedium
    void getAccumulateIsAtomicInEachElement(Medium medium) {
        int words = 300;
        Scene.onEveryKindAndMechanism(medium, words, scene -> {
            long[][] rounds = new long[ROUNDS / 2][];
            Arrays.setAll(rounds, _ -> scene.getAccumulate(0, 0, Op.SUM, Scene.filled(words, 1)));
            for (int index : new int[] {0, words / 2, words - 1}) {
                assertEachNumberOnce(
                        scene,
                        Arrays.stream(rounds).mapToLong(round -> round[index]).toArray());
            }
            assertThat(scene.get(0, 0, words)).containsOnly((long) Scene.RANKS * rounds.length);
        });
    }

    @OnEveryMedium
    void aCounterOfGetsAndAccumulatesHandsOutEachNumberOnce(Medium medium) {
        Scene.onEveryKind(medium, Scene.RANKS, scene -> {
            long[] drawn = new long[10];
            Arrays.setAll(drawn, _ -> {
                try (Epoch _ = scene.window().lock(0)) {
                    long sum = LongStream.of(scene.get(0, 0, Scene.RANKS)).sum();
                    scene.accumulate(0, scene.rank(), Op.SUM, 1);
                    return sum;
                }
            });
            assertEachNumberOnce(scene, drawn);
        });
    }

    @OnEveryMedium
    void everyNumberTypeFetchesOnOneselfAndANeighbour(Medium medium) {
        List<DataType> numbers =
                List.of(DataType.BYTE, DataType.SHORT, DataType.INT, DataType.LONG, DataType.FLOAT, DataType.DOUBLE);
        Scene.onEveryKindAndMechanism(medium, 3 * numbers.size(), scene -> {
            Window window = scene.window();
            for (int i = 0; i < numbers.size(); i++) {
                DataType type = numbers.get(i);
                fetchInTurn(window, scene.rank(), scene.at(scene.rank(), 3L * i), type);
                fetchInTurn(window, scene.next(), scene.at(scene.next(), 3L * i + 1), type);
                long contended = scene.at(0, 3L * i + 2);
                for (int round = 0; round < 5; round++) {
                    window.fetchAndOp(0, contended, Op.SUM, type, bits(type, 1));
                }
                scene.job().barrier();
                assertThat(window.fetchAndOp(0, contended, Op.NO_OP, type, 0)).isEqualTo(bits(type, 5 * Scene.RANKS));
            }
        });
    }

    private static void fetchInTurn(Window window, int target, long offset, DataType type) {
        long[] seen = {
            window.fetchAndOp(target, offset, Op.SUM, type, bits(type, 3)),
            window.fetchAndOp(target, offset, Op.PRODUCT, type, bits(type, -2)),
            window.compareAndExchange(target, offset, type, bits(type, 3), bits(type, 8)),
            window.compareAndExchange(target, offset, type, bits(type, -6), bits(type, 9)),
            window.fetchAndOp(target, offset, Op.NO_OP, type, bits(type, 77)),
            window.fetchAndOp(target, offset, Op.REPLACE, type, 0)
        };
        assertThat(seen)
                .as("%s", type)
                .isEqualTo(IntStream.of(0, 3, -6, -6, 9, 9)
                        .mapToLong(value -> bits(type, value))
                        .toArray());
    }

    private static long bits(DataType type, int value) {
        return switch (type) {
            case FLOAT -> Float.floatToRawIntBits((float) value);
            case DOUBLE -> Double.doubleToRawLongBits(value);
            default -> value;
        };
    }

    @OnEveryMedium
    void getAccumulateAppliesEachOperatorToOneselfAndANeighbour(Medium medium) {
        int words = 20;
        Scene.onEveryKindAndMechanism(medium, 2 * words, scene -> {
            for (int hop = 0; hop < 2; hop++) {
                long[] expected = new long[words];
                for (Op op : Model.OPERATORS) {
                    long[] operands = Scene.pattern(words, op.name().hashCode() % 100);
                    assertThat(scene.getAccumulate((scene.rank() + hop) % Scene.RANKS, hop * words, op, operands))
                            .as("before %s", op)
                            .isEqualTo(expected);
                    Arrays.setAll(expected, i -> Model.combine(op, expected[i], operands[i]));
                }
            }
        });
    }

    @OnEveryMedium
    void aQueueLockOfSwapsAndComparesExcludes(Medium medium) {
        Scene.onEveryKindAndMechanism(medium, QueueLock.WORDS + 1, scene -> {
            QueueLock lock = new QueueLock(scene);
            for (int round = 0; round < 10; round++) {
                if (round % 2 == 0 || !lock.tryLock()) {
                    lock.lock();
                }
                scene.increment(1, QueueLock.WORDS);
                lock.unlock();
            }
            scene.job().barrier();
            assertThat(scene.get(1, QueueLock.WORDS)).isEqualTo(10 * Scene.RANKS);
        });
    }
}
