package dev.yonder.grid;

import java.util.Objects;

/** Choices for a {@link Halo}. Immutable. All ranks must make the same ones, but for the number of threads. */
public final class HaloOptions {
    private static final HaloOptions DEFAULTS = new HaloOptions(false, 1, LanePolicy.SPREAD);

    private final boolean corners;
    private final int threads;
    private final LanePolicy lanes;

    private HaloOptions(boolean corners, int threads, LanePolicy lanes) {
        this.corners = corners;
        this.threads = threads;
        this.lanes = lanes;
    }

    /** {@return faces only, packed by the calling thread, on {@link LanePolicy#SPREAD} lanes} */
    public static HaloOptions defaults() {
        return DEFAULTS;
    }

    /** {@return these options, with the ghosts at edges and corners filled too} */
    public HaloOptions withCorners() {
        return new HaloOptions(true, threads, lanes);
    }

    /**
     * {@return these options, with up to so many threads to pack and unpack, the caller's included} Each gets at least 128 KiB,
     * and memory of a confined arena is left to the caller.
     */
    public HaloOptions withThreads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("packing needs at least 1 thread, not " + count);
        }
        return new HaloOptions(corners, count, lanes);
    }

    /** {@return these options, with another way to share lanes} */
    public HaloOptions withLanes(LanePolicy policy) {
        return new HaloOptions(corners, threads, Objects.requireNonNull(policy));
    }

    boolean corners() {
        return corners;
    }

    int threads() {
        return threads;
    }

    LanePolicy lanes() {
        return lanes;
    }
}
