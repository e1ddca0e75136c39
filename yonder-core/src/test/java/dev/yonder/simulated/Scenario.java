package dev.yonder.simulated;

import dev.yonder.JobOptions;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** All that a seed decides about a chaos run: its size, its pools, its program and its faults. */
record Scenario(long seed, int size, JobOptions options, List<Exercise> program, List<Fault> faults) {
    private static final int MOST_EXERCISES = 3;

    /** About the network steps that one exercise takes for each rank. */
    private static final int STEPS_PER_RANK = 32;

    enum Kind {
        KILL,
        DISCONNECT
    }

    /**
     * One fault, which strikes some steps of the network after its victim has come to a stage.
     *
     * @param other the far end of a connection that breaks
     * @param stage the index of an exercise; after those come the last shrink and leaving the job
     */
    record Fault(Kind kind, int victim, int other, int stage, int steps) {}

    static Scenario of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int size = 2 + Math.min(random.nextInt(6), random.nextInt(6));
        List<Exercise> program = random.ints(1 + random.nextInt(MOST_EXERCISES), 0, Exercise.values().length)
                .mapToObj(index -> List.of(Exercise.values()).get(index))
                .toList();
        int faults = random.nextInt(8) == 0 ? 0 : 1 + Math.min(random.nextInt(3), random.nextInt(3));
        return new Scenario(
                seed,
                size,
                options(seed, random),
                program,
                Stream.generate(() -> fault(random, size, program.size()))
                        .limit(faults)
                        .toList());
    }

    /** Pools of two or three frames run out all the time. */
    private static JobOptions options(long seed, SplittableRandom random) {
        return JobOptions.defaults()
                .with("yonder.transport", "sim")
                .with("yonder.sim.seed", Long.toString(seed))
                .with("yonder.flow.policy", random.nextBoolean() ? "credits" : "optimistic")
                .with("yonder.message.eager", random.nextBoolean() ? "256" : "512")
                .with("yonder.message.pack", "4k")
                .with("yonder.flow.peer", "2k")
                .with("yonder.flow.pool", random.nextInt(4) == 0 ? "8k" : "2k")
                .with("yonder.buffer.pool", random.nextBoolean() ? "0" : "64k");
    }

    private static Fault fault(SplittableRandom random, int size, int exercises) {
        int victim = random.nextInt(size);
        int stage = random.nextInt(4) == 0 ? exercises + random.nextInt(2) : random.nextInt(exercises);
        int span = (size * STEPS_PER_RANK) >> (random.nextInt(2) + (stage < exercises ? 0 : 2));
        return new Fault(
                random.nextInt(3) == 0 ? Kind.DISCONNECT : Kind.KILL,
                victim,
                (victim + 1 + random.nextInt(size - 1)) % size,
                stage,
                random.nextInt(span));
    }
}
