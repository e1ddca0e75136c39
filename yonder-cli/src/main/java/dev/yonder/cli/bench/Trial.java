package dev.yonder.cli.bench;

import dev.yonder.Job;
import dev.yonder.data.Op;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/** Runs one case's loop on the ranks that act, with rank 0's clock. All methods but {@link #subject} are collective. */
final class Trial {
    private final Case subject;
    private final Fixture fixture;
    private final Job job;
    private final Loop loop;
    private final boolean acts;
    private long stepsMade;

    Trial(Case subject, Fixture fixture) {
        this.subject = subject;
        this.fixture = fixture;
        this.job = fixture.job();
        this.loop = subject.factory().make(fixture, subject.bytes());
        this.acts = subject.bothAct() || fixture.isOrigin();
    }

    Case subject() {
        return subject;
    }

    boolean worksHere() {
        return loop.worksHere();
    }

    /** Takes measurements on fresh data, and ends the job unless the right data arrived. */
    <T> T verified(Supplier<T> measurements) {
        fixture.renew();
        loop.prepare();
        fixture.window().fence();
        stepsMade = 0;
        T result = measurements.get();
        fixture.window().fence();
        if (!loop.verify(stepsMade)) {
            job.abort(1, subject.name() + " of " + subject.bytes() + " bytes left wrong data");
        }
        job.barrier();
        return result;
    }

    /** Times one call of the loop. */
    long nanosFor(int steps) {
        job.barrier();
        long start = System.nanoTime();
        if (acts) {
            loop.run(steps);
        }
        return conclude(steps, System.nanoTime() - start);
    }

    /** Times many calls of the loop, and records the nanoseconds of each. */
    long nanosFor(int calls, int steps, Histogram nanosPerCall) {
        job.barrier();
        long start = System.nanoTime();
        for (int call = 0; acts && call < calls; call++) {
            long before = System.nanoTime();
            loop.run(steps);
            nanosPerCall.recordValue(System.nanoTime() - before);
        }
        return conclude((long) calls * steps, System.nanoTime() - start);
    }

    /** Doubles the steps of a call until it takes this long. */
    int stepsLasting(long nanos) {
        nanosFor(2);
        int steps = 1;
        while (nanosFor(steps) < nanos) {
            steps *= 2;
        }
        return steps;
    }

    private long conclude(long steps, long nanos) {
        stepsMade += steps;
        return job.allReduceLong(Op.SUM, fixture.isOrigin() ? nanos : 0);
    }
}
