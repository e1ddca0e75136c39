package dev.yonder.internal.protocol.rendezvous;

/**
 * Keeps track of whether reading a peer's memory or having it streamed is faster, for transfers of about one size. No rule
 * can tell: a stream copies twice but on two cores, so it wins if they share a cache and the sender's is free.
 */
final class PathTimings {
    /** One transfer in this many takes the slower path, to notice when it has become the faster. */
    private static final int TRIAL_PERIOD = 64;

    /** The first transfers take turns, since each path starts cold. */
    private static final int OPENING_TRANSFERS = 6;

    /** A slow transfer is often only a disturbed one, so it moves an estimate by this share of the difference. */
    private static final double WEIGHT_OF_SLOWER = 0.25;

    private double readNanosPerByte = Double.MAX_VALUE;
    private double streamNanosPerByte = Double.MAX_VALUE;
    private long transfers;

    /** Chooses the path of the next transfer. */
    boolean nextIsRead() {
        long turn = transfers++;
        if (turn < OPENING_TRANSFERS) {
            return turn % 2 == 0;
        }
        return (readNanosPerByte <= streamNanosPerByte) != (turn % TRIAL_PERIOD == 0);
    }

    void record(boolean read, double nanosPerByte) {
        if (read) {
            readNanosPerByte = blend(readNanosPerByte, nanosPerByte);
        } else {
            streamNanosPerByte = blend(streamNanosPerByte, nanosPerByte);
        }
    }

    private static double blend(double estimate, double sample) {
        return sample < estimate ? sample : estimate + WEIGHT_OF_SLOWER * (Math.min(sample, 2 * estimate) - estimate);
    }
}
