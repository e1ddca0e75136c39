package dev.yonder.cli.bench;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.MPI;
import mpi.MPIException;

/** A case's work through package {@code mpi}, on direct buffers as an MPI program has them. */
abstract class MpiLoop implements Loop {
    final Fixture fixture;
    final int bytes;
    final ByteBuffer source;
    final ByteBuffer sink;

    MpiLoop(Fixture fixture, int bytes, int sinkBytes) {
        this.fixture = fixture;
        this.bytes = bytes;
        source = pageAligned(bytes);
        sink = pageAligned(sinkBytes);
    }

    interface Call<T> {
        T call() throws MPIException;
    }

    /** Errors are fatal, so no call ever throws. */
    static <T> T unchecked(Call<T> call) {
        try {
            return call.call();
        } catch (MPIException e) {
            throw new IllegalStateException(e);
        }
    }

    private static ByteBuffer pageAligned(int bytes) {
        int page = 4096;
        return MPI.newByteBuffer(bytes + 2 * page)
                .alignedSlice(page)
                .slice(0, bytes)
                .order(ByteOrder.nativeOrder());
    }

    abstract void steps(int steps) throws MPIException;

    /** Readies the case, once the source holds new words. */
    void reset() throws MPIException {}

    /** By default, the sink must be filled with copies of the source. */
    boolean isRight(long steps) throws MPIException {
        return fixture.holdsCopies(MemorySegment.ofBuffer(sink), bytes);
    }

    @Override
    public final void prepare() {
        MemorySegment.ofBuffer(source).copyFrom(fixture.source(bytes));
        MemorySegment.ofBuffer(sink).fill((byte) 0);
        unchecked(() -> {
            reset();
            return this;
        });
    }

    @Override
    public final void run(int steps) {
        try {
            steps(steps);
        } catch (MPIException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public final boolean verify(long steps) {
        return unchecked(() -> isRight(steps));
    }
}
