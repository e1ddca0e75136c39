package dev.yonder.cli.bench;

/**
 * One row of the results.
 *
 * @param bothAct whether rank 1 runs the loop too; if not, it waits in a collective
 * @param operationsPerStep what the time of one step of the loop is divided by
 */
record Case(String name, int bytes, boolean bothAct, int operationsPerStep, Role role, Factory factory) {
    enum Role {
        /** The MPI program in {@code benchmarks/} has the same case. Every run warms it up. */
        COMPARED,
        /** Every run warms it up, so that the library's code has met what real programs give it. */
        WARMING,
        /** It runs only when it is printed. */
        EXTRA
    }

    /** Makes a case's loop. Collective, so it may allocate windows, which last until the job ends. */
    interface Factory {
        Loop make(Fixture fixture, int bytes);
    }

    static Case ofOrigin(String name, int bytes, Factory factory) {
        return new Case(name, bytes, false, 1, Role.COMPARED, factory);
    }

    static Case ofBoth(String name, int bytes, Factory factory) {
        return new Case(name, bytes, true, 1, Role.COMPARED, factory);
    }

    Case per(int operations) {
        return new Case(name, bytes, bothAct, operations, role, factory);
    }

    Case uncompared() {
        return new Case(name, bytes, bothAct, operationsPerStep, Role.EXTRA, factory);
    }

    Case warming() {
        return new Case(name, bytes, bothAct, operationsPerStep, Role.WARMING, factory);
    }

    boolean compared() {
        return role == Role.COMPARED;
    }
}
