package dev.yonder.mpi.file;

import static dev.yonder.mpi.file.Fixtures.open;
import static dev.yonder.mpi.file.Fixtures.read;
import static dev.yonder.mpi.file.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.mpi.file.Transfer.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares accesses through random views, with random hints, with a model that places one byte at a time. */
class RandomAccessesTest {
    private static final int SEEDS = 40;

    /** One rank's view, as the offset in a tile of each of its bytes. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Share(int displacement, int extent, int[] offsets, Layout tile) {
        int offsetOf(int position) {
            return displacement + position / offsets.length * extent + offsets[position % offsets.length];
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void theFileAndEveryReadAreAsTheModelSays(int ranks, @TempDir Path folder) {
        Fixtures.run(ranks, job -> {
            Path path = folder.resolve("data");
            ParallelFile file = open(job, path);
            for (int seed = 0; seed < SEEDS; seed++) {
                check(job, file, path, new Random(seed));
            }
            file.close(true).await();
        });
    }

    /** Every rank draws the same numbers, and so knows what all do. */
    private static void check(Team team, ParallelFile file, Path path, Random random) throws IOException {
        file.addHints(Map.of(
                "cb_buffer_size", Integer.toString(50 + random.nextInt(2 << random.nextInt(14))),
                "cb_nodes", Integer.toString(1 + random.nextInt(team.size()))));
        byte[] model = new byte[random.nextInt(2000)];
        random.nextBytes(model);
        file.setSize(0);
        Fixtures.setView(file, 0, Layout.of(DataType.BYTE));
        file.transfers().runAll(write(team.rank() == 0 ? model : new byte[0]));

        List<Share> shares = partition(team.size(), random);
        Share mine = shares.get(team.rank());
        Fixtures.setView(file, mine.displacement, mine.tile);
        boolean together = random.nextInt(4) > 0;
        for (int rank = 0; rank < team.size(); rank++) {
            Share share = shares.get(rank);
            int start = random.nextInt(30);
            byte[] data = new byte[random.nextInt(1 + 6 * share.offsets.length)];
            random.nextBytes(data);
            for (int i = 0; i < data.length; i++) {
                int offset = share.offsetOf(start + i);
                model = offset < model.length ? model : Arrays.copyOf(model, offset + 1);
                model[offset] = data[i];
            }
            if (rank == team.rank()) {
                assertThat(move(file, write(Origin.OFFSET, start, data), together))
                        .isEqualTo(data.length);
            }
        }
        team.barrier();
        assertThat(Files.readAllBytes(path)).isEqualTo(model);

        // Several ranks may read through one view.
        int[] picks = random.ints(team.size(), 0, team.size()).toArray();
        checkRead(file, shares.get(picks[team.rank()]), model, random.nextInt(30) + team.rank(), together);
    }

    private static void checkRead(ParallelFile file, Share share, byte[] model, int start, boolean together) {
        Fixtures.setView(file, share.displacement, share.tile);
        byte[] expected = Fixtures.filled(5 * share.offsets.length, 7);
        byte[] actual = expected.clone();
        int held = 0;
        for (; held < expected.length && share.offsetOf(start + held) < model.length; held++) {
            expected[held] = model[share.offsetOf(start + held)];
        }
        assertThat(move(file, read(start, actual), together)).isEqualTo(held);
        assertThat(actual).isEqualTo(expected);

        int end = 0;
        while (share.offsets.length > 0 && share.offsetOf(end) < model.length) {
            end++;
        }
        file.seek(0, ParallelFile.SEEK_END);
        assertThat(file.position()).isEqualTo(end);
        if (share.offsets.length > 0) {
            assertThat(file.byteOffset(start)).isEqualTo(share.offsetOf(start));
        }
    }

    private static long move(ParallelFile file, Transfer transfer, boolean together) {
        return (together ? file.transfers().runAll(transfer) : file.transfers().run(transfer)).bytes();
    }

    /** Deals blocks to the ranks and to nobody: in turn or at random, and to some ranks in a shuffled order. */
    private static List<Share> partition(int ranks, Random random) {
        boolean regular = random.nextBoolean();
        int longest = 1 + random.nextInt(2 << random.nextInt(5));
        int blocks = 1 + random.nextInt(200);
        int takers = ranks + random.nextInt(2);
        List<List<long[]>> dealt = IntStream.range(0, takers)
                .<List<long[]>>mapToObj(_ -> new ArrayList<>())
                .toList();
        int end = 0;
        for (int block = 0; block < blocks; block++) {
            int length = regular ? longest : 1 + random.nextInt(longest);
            dealt.get(regular ? block % takers : random.nextInt(takers)).add(new long[] {end, length});
            end += length;
        }
        int extent = end + (random.nextInt(5) == 0 ? 20_000 : 0);
        int displacement = random.nextInt(500);
        List<Share> shares = new ArrayList<>();
        for (List<long[]> own : dealt.subList(0, ranks)) {
            if (random.nextInt(8) == 0) {
                Collections.shuffle(own, random);
            }
            Layout tile = Layout.indexed(
                    Layout.of(DataType.BYTE),
                    own.stream().mapToLong(block -> block[0]).toArray(),
                    own.stream().mapToLong(block -> block[1]).toArray());
            int[] offsets = own.stream()
                    .flatMapToInt(block -> IntStream.range((int) block[0], (int) (block[0] + block[1])))
                    .toArray();
            shares.add(new Share(displacement, extent, offsets, tile.withBounds(0, extent)));
        }
        return shares;
    }
}
