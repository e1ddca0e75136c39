package dev.yonder.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.grid.Channels;
import dev.yonder.grid.LanePolicy;
import dev.yonder.grid.Route;
import java.lang.foreign.MemorySegment;
import java.util.Collections;

/** The halo case: each rank writes the step's number into every word of eight faces, swaps them, and sums what arrives. */
final class HaloSteps implements Loop {
    private static final int FACES = 8;

    /** The other cases make the JDK's accessors see several classes of segment; a cast tells the JIT which one this is. */
    private static final Class<? extends MemorySegment> NATIVE = MemorySegment.NULL.getClass();

    private final Channels channels;
    private final int words;
    private long step;
    private long rightSteps;

    HaloSteps(Fixture fixture, int bytes) {
        Route route = Route.of(fixture.peer(), fixture.peer(), bytes);
        channels = Channels.open(fixture.job(), LanePolicy.SPREAD, Collections.nCopies(FACES, route));
        words = bytes / Long.BYTES;
    }

    @Override
    public void prepare() {
        rightSteps = 0;
    }

    @Override
    public void run(int steps) {
        for (int i = 0; i < steps; i++) {
            step++;
            for (int face = 0; face < FACES; face++) {
                fill(channels.get(face).sendBuffer(), words, step);
            }
            channels.startAll();
            long sum = 0;
            for (int face = 0; face < FACES; face++) {
                sum += sum(channels.get(face).awaitArrival(), words);
            }
            channels.flipAll();
            rightSteps += sum == step * FACES * words ? 1 : 0;
        }
    }

    @Override
    public boolean verify(long steps) {
        return rightSteps == steps;
    }

    private static void fill(MemorySegment face, int words, long value) {
        MemorySegment memory = NATIVE.cast(face);
        for (int i = 0; i < words; i++) {
            memory.setAtIndex(JAVA_LONG, i, value);
        }
    }

    private static long sum(MemorySegment face, int words) {
        MemorySegment memory = NATIVE.cast(face);
        long sum = 0;
        for (int i = 0; i < words; i++) {
            sum += memory.getAtIndex(JAVA_LONG, i);
        }
        return sum;
    }
}
