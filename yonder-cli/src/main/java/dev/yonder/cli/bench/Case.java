package dev.yonder.cli.bench;

/**
 * One row of the results.
 *
 * @param bothAct whether rank 1 runs the loop too; if not, it waits in a collective
 * @param operationsPerStep what the time of one step of the loop is divided by
 * @param compared whether the MPI program in {@code benchmarks/} has the same case
 */
record Case(String name, int bytes, boolean bothAct, int operationsPerStep, boolean compared, Factory factory) {
    /** Makes a case's loop. Collective, so it may allocate windows, which last until the job ends. */
    interface Factory {
        Loop make(Fixture fixture, int bytes);
    }

    static Case ofOrigin(String name, int bytes, Factory factory) {
        return new Case(name, bytes, false, 1, true, factory);
    }

    static Case ofBoth(String name, int bytes, Factory factory) {
        return new Case(name, bytes, true, 1, true, factory);
    }

    Case per(int operations) {
        return new Case(name, bytes, bothAct, operations, compared, factory);
    }

    Case uncompared() {
        return new Case(name, bytes, bothAct, operationsPerStep, false, factory);
    }
}
