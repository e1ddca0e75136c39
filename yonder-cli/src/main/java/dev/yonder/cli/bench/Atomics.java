package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.TABLE_LONGS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/** The cases of a window's atomics. Rank 0 updates rank 1's part. */
final class Atomics {
    private Atomics() {}

    static final class Accumulate implements Loop {
        private final Window window;
        private final int peer;
        private final MemorySegment source;
        private final int elements;

        Accumulate(Fixture fixture, int bytes) {
            window = Window.allocate(fixture.job(), bytes);
            peer = fixture.peer();
            source = fixture.source(bytes);
            elements = bytes / Double.BYTES;
        }

        @Override
        public void prepare() {
            for (int i = 0; i < elements; i++) {
                source.setAtIndex(JAVA_DOUBLE, i, i + 1);
            }
            window.local().fill((byte) 0);
            window.fence();
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                window.accumulate(peer, 0, Op.SUM, DataType.DOUBLE, source);
                window.flush(peer);
            }
        }

        @Override
        public boolean verify(long steps) {
            window.fence();
            double additions = window.rank() == 0 ? 0 : (double) steps;
            for (int i = 0; i < elements; i++) {
                if (window.local().getAtIndex(JAVA_DOUBLE, i) != additions * (i + 1)) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Counts up in the peer's first word. A fetching atomic is complete when it returns, so there is no flush. */
    abstract static class Counter implements Loop {
        final Window window;
        final int peer;
        long seen;

        Counter(Fixture fixture) {
            window = fixture.window();
            peer = fixture.peer();
        }

        @Override
        public final void prepare() {
            seen = 0;
        }

        @Override
        public final boolean verify(long steps) {
            return window.rank() == 0 ? seen == steps : window.local().get(JAVA_LONG, 0) == steps;
        }
    }

    static final class FetchAdd extends Counter {
        FetchAdd(Fixture fixture) {
            super(fixture);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                seen = window.fetchAndOpLong(peer, 0, Op.SUM, 1) + 1;
            }
        }
    }

    /** As in the C program, each swap succeeds and expects what the last one fetched. It counts up so as to be checked. */
    static final class CompareSwap extends Counter {
        CompareSwap(Fixture fixture) {
            super(fixture);
        }

        @Override
        public void run(int steps) {
            long expected = seen;
            for (int i = 0; i < steps; i++) {
                expected = window.compareAndExchangeLong(peer, 0, expected, expected + 1) + 1;
            }
            seen = expected;
        }
    }

    static final class RandomXor implements Loop {
        static final int UPDATES = 1024;
        private static final long SEED = 88172645463325252L;

        private final Window window;
        private final int peer;
        private long state;

        RandomXor(Fixture fixture) {
            window = fixture.window();
            peer = fixture.peer();
        }

        @Override
        public void prepare() {
            state = SEED;
            window.local().fill((byte) 0);
        }

        @Override
        public void run(int steps) {
            long random = state;
            for (int i = 0; i < steps; i++) {
                for (int update = 0; update < UPDATES; update++) {
                    random = next(random);
                    window.accumulateLong(peer, offsetOf(random), Op.XOR, random);
                }
                window.flush(peer);
            }
            state = random;
        }

        /** The owner makes the same updates with plain stores, which must undo them all. */
        @Override
        public boolean verify(long steps) {
            if (window.rank() == 0) {
                return true;
            }
            long[] table = window.local().toArray(JAVA_LONG);
            long random = SEED;
            for (long update = 0; update < steps * UPDATES; update++) {
                random = next(random);
                table[(int) (offsetOf(random) / Long.BYTES)] ^= random;
            }
            long left = 0;
            for (long word : table) {
                left |= word;
            }
            return left == 0;
        }

        private static long next(long random) {
            long first = random ^ (random << 13);
            long second = first ^ (first >>> 7);
            return second ^ (second << 17);
        }

        private static long offsetOf(long random) {
            return (random & (TABLE_LONGS - 1)) * Long.BYTES;
        }
    }
}
