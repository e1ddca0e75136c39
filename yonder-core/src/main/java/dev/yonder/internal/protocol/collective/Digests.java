package dev.yonder.internal.protocol.collective;

/** Folds many numbers into one word, so that ranks can compare them in a frame's header. */
public final class Digests {
    /** The golden ratio's fraction in 64 bits, whose multiples spread evenly. */
    static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private Digests() {}

    public static long add(long digest, long value) {
        long mixed = (digest + value + 1) * GOLDEN_RATIO;
        return (mixed ^ mixed >>> Integer.SIZE) * GOLDEN_RATIO;
    }
}
