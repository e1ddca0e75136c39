package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Completion;
import java.util.function.IntConsumer;

/** One rank's part in one collective call. Guarded by the engine lock. */
abstract class Operation extends Completion.Plain {
    /** The call's number in its team's order. */
    long number;

    long signature;

    /** The sizes that must agree, as in {@link Call#extent}. */
    long extent;

    /** The inspections that it has lasted. */
    int age;

    /** Names each job rank whose frame the operation needs next. */
    abstract void forEachAwaited(IntConsumer action);

    final String name() {
        return Collective.describe(signature, extent);
    }

    @Override
    public final int awaitedRank() {
        int[] lowest = {Integer.MAX_VALUE};
        forEachAwaited(rank -> lowest[0] = Math.min(lowest[0], rank));
        return lowest[0] == Integer.MAX_VALUE ? NOBODY : lowest[0];
    }

    @Override
    public final String describe() {
        int rank = awaitedRank();
        return (rank == NOBODY ? "the other ranks" : "rank " + rank) + " in " + name();
    }
}
