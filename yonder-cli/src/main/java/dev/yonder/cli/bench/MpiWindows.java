package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** The cases of MPI's windows. Each has an allocated window of its own, since their epochs exclude each other. */
final class MpiWindows {
    private static final int TARGET = 1;

    private MpiWindows() {}

    /** Rank 0 checks its work by reading the target's memory back into the sink. */
    abstract static class OnWindow extends MpiLoop {
        final Win win;

        OnWindow(Fixture fixture, int bytes, int windowBytes) {
            this(fixture, bytes, windowBytes, MPI.INFO_NULL);
        }

        OnWindow(Fixture fixture, int bytes, int windowBytes, Info hints) {
            super(fixture, bytes, windowBytes);
            win = unchecked(() -> new Win(windowBytes, 1, hints, MPI.COMM_WORLD, sink, Win.FLAVOR_PRIVATE));
        }

        final void readBack() throws MPIException {
            win.get(sink, sink.capacity(), MPI.BYTE, TARGET, 0, sink.capacity(), MPI.BYTE);
        }
    }

    /** Works within one {@code lockAll}, on zeroed memory. */
    abstract static class Passive extends OnWindow {
        Passive(Fixture fixture, int bytes, int windowBytes) {
            super(fixture, bytes, windowBytes);
        }

        Passive(Fixture fixture, int bytes, Info hints) {
            super(fixture, bytes, bytes, hints);
        }

        /** Gives what the target holds at the start. */
        ByteBuffer initial() {
            return sink;
        }

        @Override
        final void reset() throws MPIException {
            if (fixture.isOrigin()) {
                win.lockAll(0);
                win.put(initial(), sink.capacity(), MPI.BYTE, TARGET, 0, sink.capacity(), MPI.BYTE);
                win.flush(TARGET);
            }
        }

        @Override
        final boolean isRight(long steps) throws MPIException {
            if (!fixture.isOrigin()) {
                return true;
            }
            boolean fetchedRight = hasFetched(steps);
            readBack();
            win.unlockAll();
            return fetchedRight && targetHolds(steps);
        }

        boolean hasFetched(long steps) throws MPIException {
            return true;
        }

        boolean targetHolds(long steps) throws MPIException {
            return super.isRight(steps);
        }
    }

    static final class Put extends Passive {
        Put(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.put(source, bytes, MPI.BYTE, TARGET, 0, bytes, MPI.BYTE);
                win.flush(TARGET);
            }
        }
    }

    static final class Get extends Passive {
        Get(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        ByteBuffer initial() {
            return source;
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.get(sink, bytes, MPI.BYTE, TARGET, 0, bytes, MPI.BYTE);
                win.flush(TARGET);
            }
        }

        @Override
        boolean hasFetched(long steps) {
            return sink.equals(source);
        }
    }

    static final class PutStream extends Passive {
        PutStream(Fixture fixture, int bytes) {
            super(fixture, bytes, BATCH * bytes);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int step = 0; step < steps; step++) {
                for (int i = 0; i < BATCH; i++) {
                    win.put(source, bytes, MPI.BYTE, TARGET, i * bytes, bytes, MPI.BYTE);
                }
                win.flush(TARGET);
            }
        }
    }

    static final class PutStrided extends Passive {
        private final Datatype everyOther;

        PutStrided(Fixture fixture, int bytes) {
            super(fixture, bytes, 2 * bytes);
            everyOther = unchecked(() -> {
                Datatype type = Datatype.createVector(bytes / Double.BYTES, 1, 2, MPI.DOUBLE);
                type.commit();
                return type;
            });
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.put(source, bytes / Double.BYTES, MPI.DOUBLE, TARGET, 0, 1, everyOther);
                win.flush(TARGET);
            }
        }

        @Override
        boolean targetHolds(long steps) {
            return IntStream.range(0, bytes / Long.BYTES)
                    .allMatch(i -> sink.getLong(2 * i * Long.BYTES) == source.getLong(i * Long.BYTES));
        }
    }

    static final class Accumulate extends Passive {
        private final DoubleBuffer ones;

        Accumulate(Fixture fixture, int bytes) {
            super(fixture, bytes, unchecked(() -> {
                Info bulk = new Info();
                bulk.set("mpi_accumulate_granularity", Integer.toString(bytes));
                return bulk;
            }));
            ones = MPI.newDoubleBuffer(bytes / Double.BYTES);
            IntStream.range(0, ones.capacity()).forEach(i -> ones.put(i, 1));
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.accumulate(ones, ones.capacity(), MPI.DOUBLE, TARGET, 0, ones.capacity(), MPI.DOUBLE, MPI.SUM);
                win.flush(TARGET);
            }
        }

        @Override
        boolean targetHolds(long steps) {
            return IntStream.range(0, ones.capacity())
                    .allMatch(i -> sink.getDouble(i * Double.BYTES) == (double) steps);
        }
    }

    static final class FetchAdd extends Passive {
        FetchAdd(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.fetchAndOp(source, sink, MPI.LONG, TARGET, 0, MPI.SUM);
                win.flush(TARGET);
            }
        }

        @Override
        boolean targetHolds(long steps) {
            return sink.getLong(0) == steps * source.getLong(0);
        }
    }

    static final class CompareSwap extends Passive {
        private final ByteBuffer expected = MPI.newByteBuffer(Long.BYTES);

        CompareSwap(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                expected.putLong(0, sink.getLong(0));
                win.compareAndSwap(source, expected, sink, MPI.LONG, TARGET, 0);
                win.flush(TARGET);
            }
        }
    }

    static final class LockPut extends OnWindow {
        LockPut(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.lock(MPI.LOCK_EXCLUSIVE, TARGET, 0);
                win.put(source, bytes, MPI.BYTE, TARGET, 0, bytes, MPI.BYTE);
                win.unlock(TARGET);
            }
        }

        @Override
        boolean isRight(long steps) throws MPIException {
            win.lock(MPI.LOCK_SHARED, TARGET, 0);
            readBack();
            win.unlock(TARGET);
            return super.isRight(steps);
        }
    }

    static final class FencePut extends OnWindow {
        FencePut(Fixture fixture, int bytes) {
            super(fixture, bytes, bytes);
        }

        @Override
        void reset() throws MPIException {
            win.fence(0);
        }

        @Override
        void steps(int steps) throws MPIException {
            for (int i = 0; i < steps; i++) {
                win.put(source, bytes, MPI.BYTE, fixture.peer(), 0, bytes, MPI.BYTE);
                win.fence(0);
            }
        }

        @Override
        boolean isRight(long steps) throws MPIException {
            readBack();
            win.fence(0);
            return super.isRight(steps);
        }
    }
}
