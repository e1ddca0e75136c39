package dev.yonder.contract;

import static dev.yonder.contract.CollectiveModel.COMPOSITION;
import static dev.yonder.contract.CollectiveModel.SUM;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Takes every collective through each of its algorithms, by the teams and sizes that choose them. */
class CollectiveAlgorithmsTest {
    private static void run(String transport, int ranks, int hosts, boolean slots, Consumer<Team> body) {
        JobOptions options = Medium.valueOf(transport)
                .options()
                .with("yonder.hosts", Integer.toString(hosts))
                .with("yonder.collective.pool", slots ? "72m" : "0");
        Job.runInProcess(ranks, options, job -> {
            body.accept(job);
            if (hosts > 1) {
                // With each host's ranks in a row, a user's reducer works in two tiers too.
                try (Team byHost = job.split(0, job.hostOf(job.rank()))) {
                    body.accept(byHost);
                }
            }
        });
    }

    /** A quarter of the blocks are empty, and one is far larger than the others. */
    private static int[] uneven(int size, int most, long seed) {
        Random random = new Random(seed);
        int large = random.nextInt(size);
        return IntStream.range(0, size)
                .map(rank -> rank == large ? most : random.nextInt(4) * random.nextInt(most / size + 2) / 3)
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "SHM, 1, 1, true",
        "SHM, 2, 1, true",
        "SHM, 7, 1, true",
        "SHM, 19, 1, true",
        "SHM, 6, 1, false",
        "TCP, 2, 1, true",
        "SIM, 4, 1, true",
        "SIM, 11, 1, true",
        "SIM, 37, 1, true",
        "MIXED, 13, 5, true",
        "MIXED, 7, 2, false"
    })
    void smallData(String transport, int ranks, int hosts, boolean slots) {
        run(transport, ranks, hosts, slots, team -> {
            for (int count : new int[] {0, 1, 5, 100, 700}) {
                CollectiveModel model = new CollectiveModel(team, count);
                int root = (count + ranks / 2) % ranks;
                model.checkEqualBlocks(count, root);
                model.checkBlocks(uneven(ranks, count, count), root);
                model.checkReductions(SUM, count, root);
                model.checkReductions(COMPOSITION, count, root);
            }
        });
    }

    /** The larger size takes several batches. */
    @ParameterizedTest
    @CsvSource({
        "SHM, 2, 1, true",
        "SHM, 3, 1, true",
        "SHM, 10, 1, true",
        "SHM, 3, 1, false",
        "TCP, 2, 1, true",
        "TCP, 3, 1, true",
        "TCP, 4, 1, true",
        "TCP, 6, 1, true",
        "MIXED, 5, 3, true",
        "MIXED, 4, 2, false"
    })
    void largeData(String transport, int ranks, int hosts, boolean slots) {
        run(transport, ranks, hosts, slots, team -> {
            for (int count : new int[] {9_001, 420_001}) {
                CollectiveModel model = new CollectiveModel(team, count);
                int root = ranks - 1 - count % 7 % ranks;
                model.checkEqualBlocks(Math.min(count, 560_004 / Math.max(ranks, 4)), root);
                model.checkBlocks(uneven(ranks, count / 2 + 60_000, count), root);
                model.checkReductions(SUM, count, root);
                model.checkReductions(COMPOSITION, count, root);
            }
        });
    }

    /** From 65 local ranks on, the tree on a host has three levels. */
    @Test
    void manyLocalRanks() {
        run("SHM", 67, 1, true, team -> {
            CollectiveModel model = new CollectiveModel(team, 1);
            model.checkEqualBlocks(3, 66);
            model.checkReductions(COMPOSITION, 3, 9);
            model.checkReductions(SUM, 1_000, 64);
        });
    }
}
