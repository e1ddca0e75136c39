package dev.yonder.internal.protocol.rendezvous;

/**
 * Measures which is faster for transfers of about one size: reading the peer's memory through the kernel, or streaming
 * through the ring. No fixed rule works. A stream copies twice but on two cores, so it wins if the cores share a cache
 * and the sender's core is free.
 */
final class PathTimings {
    /** One transfer in this many takes the slower path, to notice when it has become the faster. */
    private static final int TRIAL_PERIOD = 64;

    /** This many first transfers alternate between the paths, because each path starts cold. */
    private static final int OPENING_TRANSFERS = 6;

    /** A slow sample is often just noise, so it moves the estimate by only this fraction of the difference. */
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
