package dev.yonder.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Team;
import dev.yonder.array.GlobalLongArray;
import dev.yonder.array.GlobalNdArray;
import dev.yonder.collection.DistributedMap;
import dev.yonder.data.Codec;
import dev.yonder.grid.Block;
import dev.yonder.grid.Lattice;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One item of each kind, as three ranks save it. The stored sample holds these types and values, so they must not change. */
final class SampleState {
    private static final Codec<String> STRINGS = Codec.of(String.class);
    private static final Codec<Integer> INTS = Codec.of(Integer.class);
    private static final Run RUN =
            new Run(7, "é語", List.of(new Disc(0.5), Mark.TWO), Map.of(1L, Set.of('c')), Optional.empty());
    private static final long[] LINE = LongStream.range(100, 106).toArray();
    private static final int[] CUBE = IntStream.range(0, 60).toArray();
    private static final long[] SHAPE = {3, 4, 5};

    private SampleState() {}

    sealed interface Figure {}

    record Disc(double radius) implements Figure {}

    enum Mark implements Figure {
        ONE,
        TWO
    }

    record Run(int step, String title, List<Figure> figures, Map<Long, Set<Character>> notes, Optional<Float> error) {}

    static void save(Team team, Path folder) {
        Block block = Block.of(team, Lattice.of(7, 5), 1);
        try (var line = GlobalLongArray.allocateBlocks(team, 2L * team.rank());
                var cube = GlobalNdArray.ofInts(team, SHAPE);
                var map = DistributedMap.open(team, STRINGS, INTS, Integer::sum)) {
            if (team.rank() == 0) {
                line.put(0, LINE);
                cube.put(new long[3], SHAPE, CUBE);
            }
            IntStream.range(0, 10).forEach(i -> map.merge("key " + i, i));
            Checkpoint.of(team)
                    .value("run", RUN, Codec.of(Run.class))
                    .values("rows", List.of(new int[] {team.rank()}, new int[] {9}), Codec.of(int[].class))
                    .array("line", line)
                    .array("cube", cube)
                    .field("field", block, field(block))
                    .map("map", map)
                    .save(folder);
        }
    }

    static void check(Team team, Path folder) {
        Checkpoint checkpoint = Checkpoint.open(team, folder).orElseThrow();
        assertThat(checkpoint.savedRanks()).isEqualTo(3);
        assertThat(checkpoint.value("run", Codec.of(Run.class))).isEqualTo(RUN);
        int[] rows = checkpoint.values("rows", Codec.of(int[].class)).stream()
                .flatMapToInt(IntStream::of)
                .toArray();
        assertThat(team.allGather(rows)).containsExactlyInAnyOrder(0, 1, 2, 9, 9, 9);

        Block block = Block.of(team, Lattice.of(7, 5), 2);
        double[] field = new double[2 * block.length()];
        checkpoint.restore("field", block, field);
        assertThat(field).isEqualTo(field(block));

        try (var line = GlobalLongArray.allocate(team, LINE.length);
                var cube = GlobalNdArray.ofInts(team, SHAPE);
                var map = DistributedMap.open(team, STRINGS, INTS, Integer::sum)) {
            checkpoint.restore("line", line);
            checkpoint.restore("cube", cube);
            checkpoint.restore("map", map);
            assertThat(line.gather(LongStream.range(0, LINE.length).toArray())).isEqualTo(LINE);
            int[] cells = new int[CUBE.length];
            cube.get(new long[3], SHAPE, cells);
            assertThat(cells).isEqualTo(CUBE);
            IntStream.range(0, 10).forEach(i -> assertThat(map.get("key " + i)).isEqualTo(3 * i));
        }
    }

    /** Each owned site holds its coordinates. */
    private static double[] field(Block block) {
        double[] field = new double[2 * block.length()];
        for (int y = block.owned().from(1); y < block.owned().to(1); y++) {
            for (int x = block.owned().from(0); x < block.owned().to(0); x++) {
                field[2 * block.index(x, y)] = x + 0.5;
                field[2 * block.index(x, y) + 1] = y + 0.5;
            }
        }
        return field;
    }
}
