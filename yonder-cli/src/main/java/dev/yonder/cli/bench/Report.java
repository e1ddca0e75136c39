package dev.yonder.cli.bench;

import dev.yonder.Job;
import java.util.Locale;

/** Prints the results on rank 0, as comma-separated values or as a table. */
final class Report {
    private final boolean prints;
    private final boolean csv;

    Report(Job job, boolean csv) {
        this.prints = job.rank() == 0;
        this.csv = csv;
    }

    void heading() {
        if (csv) {
            print("case,bytes,ns");
        } else {
            print(
                    "%-16s %8s %11s %9s %11s %11s %11s %11s %7s",
                    "case", "bytes", "ns", "MB/s", "p50", "p90", "p99", "p99.9", "sample");
        }
    }

    void row(Case subject, double nanos) {
        print("%s,%d,%.2f", subject.name(), subject.bytes(), nanos);
    }

    void row(Case subject, double nanos, Samples samples) {
        print(
                "%-16s %8d %,11.1f %,9.0f %,11.1f %,11.1f %,11.1f %,11.1f %7d",
                subject.name(),
                subject.bytes(),
                nanos,
                subject.bytes() * 1e3 / nanos,
                samples.nanosPerOperation(50),
                samples.nanosPerOperation(90),
                samples.nanosPerOperation(99),
                samples.nanosPerOperation(99.9),
                samples.operationsEach());
    }

    void ending() {
        if (!csv) {
            print("%nTimes are nanoseconds for one operation; 'ns' is the median of %d rounds.", Schedule.ROUNDS);
            print("Percentiles are over samples. A sample is the mean of as many operations in a row as the last");
            print("column says, since the clock is too slow to time the shortest ones singly.");
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private void print(String format, Object... values) {
        if (prints) {
            System.out.println(String.format(Locale.ROOT, format, values));
        }
    }
}
