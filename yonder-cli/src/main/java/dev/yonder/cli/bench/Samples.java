package dev.yonder.cli.bench;

import org.HdrHistogram.Histogram;

/** The nanoseconds of many short runs of a loop, each of the same number of operations. */
record Samples(Histogram nanos, long operationsEach) {
    double nanosPerOperation(double percentile) {
        return (double) nanos.getValueAtPercentile(percentile) / operationsEach;
    }
}
