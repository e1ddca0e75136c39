package dev.yonder.cli.bench;

/**
 * The work of a case. Each has a {@link #run} of its own, even where two look alike, so that the JIT profiles and compiles
 * it as it would a user's loop.
 */
interface Loop {
    /** Whether this machine allows the case, which is left out if not. Collective. */
    default boolean worksHere() {
        return true;
    }

    /** Sets up what {@link #verify} relies on, after the fixture was renewed. Both ranks call it; a fence follows. */
    default void prepare() {}

    /** Makes this many steps, at least one. Only this is timed. */
    void run(int steps);

    /** Tells whether this rank holds what the steps since {@link #prepare} must have left. Both ranks call it. */
    boolean verify(long steps);
}
