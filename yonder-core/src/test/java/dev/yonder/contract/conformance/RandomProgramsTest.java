package dev.yonder.contract.conformance;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.WindowOptions;
import dev.yonder.contract.Medium;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random race-free programs read and leave what they would if their steps ran one after another. */
class RandomProgramsTest {
    private static final int STEPS = 120;
    /** With the last, a step takes several frames. */
    private static final int[] CELL_WORDS = {1, 1, 3, 700};

    @Property(seed = "70", tries = 16, shrinking = ShrinkingMode.OFF)
    void matchTheModelOnTheSimulatedNetwork(@ForAll long seed) {
        run(Medium.SIM.options().with("yonder.sim.seed", Long.toString(seed & 0xFFFF)), new Random(seed));
    }

    @Property(seed = "71", tries = 12, shrinking = ShrinkingMode.OFF)
    void matchTheModelOnTwoHosts(@ForAll long seed) {
        run(Medium.MIXED.options(), new Random(seed));
    }

    private static void run(JobOptions options, Random random) {
        int ranks = random.nextInt(2, 6);
        int cellWords = CELL_WORDS[random.nextInt(CELL_WORDS.length)];
        int dataWords = Step.CELLS * cellWords;
        WindowOptions defaults = WindowOptions.defaults();
        WindowOptions mechanism = random.nextBoolean() ? defaults : defaults.withBulkAtomics();
        List<Step> steps = Stream.generate(() -> Step.random(random, ranks, cellWords))
                .limit(STEPS)
                .toList();
        Job.runInProcess(
                ranks,
                options,
                job -> Scene.playEveryKind(
                        job,
                        mechanism,
                        Performance.words(ranks, dataWords),
                        scene -> new Performance(scene, dataWords).run(steps)));
    }
}
