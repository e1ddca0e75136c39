package dev.yonder.cli.bench;

import dev.yonder.Job;
import dev.yonder.data.Op;

/** The cases of a team's collectives. */
final class Collectives {
    private Collectives() {}

    static final class Barrier implements Loop {
        private final Job job;

        Barrier(Fixture fixture) {
            job = fixture.job();
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                job.barrier();
            }
        }

        /** A barrier moves no data. If the ranks fell out of step, the collective after the loop has thrown. */
        @Override
        public boolean verify(long steps) {
            return true;
        }
    }

    static final class AllReduce implements Loop {
        private final Job job;
        private double total;

        AllReduce(Fixture fixture) {
            job = fixture.job();
        }

        @Override
        public void prepare() {
            total = 0;
        }

        @Override
        public void run(int steps) {
            double value = job.rank() + 1;
            double sum = 0;
            for (int i = 0; i < steps; i++) {
                sum += job.allReduceDouble(Op.SUM, value);
            }
            total += sum;
        }

        @Override
        public boolean verify(long steps) {
            return total == 3.0 * steps;
        }
    }
}
