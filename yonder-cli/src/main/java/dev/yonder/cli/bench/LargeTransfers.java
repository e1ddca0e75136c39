package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.MAX_BYTES;

import dev.yonder.LocalBuffer;
import dev.yonder.RemoteBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The cases in which rank 0 gets a large buffer of rank 1. */
final class LargeTransfers {
    static final int BYTES = 16 << 20;

    private static final int PAGE_BYTES = 4096;

    private LargeTransfers() {}

    /** Ordinary native memory on rank 1, and none on rank 0. */
    static MemorySegment sourceAtTarget(Fixture fixture, int bytes) {
        return Arena.global().allocate(fixture.isOrigin() ? 0 : bytes, PAGE_BYTES);
    }

    /** A loop that fills a sink on rank 0 with what a source holds. */
    abstract static class Transfer implements Loop {
        final Fixture fixture;
        final MemorySegment source;
        final MemorySegment sink;

        Transfer(Fixture fixture, MemorySegment source, int bytes) {
            this.fixture = fixture;
            this.source = source;
            this.sink = Arena.global().allocate(fixture.isOrigin() ? bytes : 0, PAGE_BYTES);
        }

        @Override
        public final void prepare() {
            for (long offset = 0; offset < source.byteSize(); offset += MAX_BYTES) {
                source.asSlice(offset).copyFrom(fixture.source(MAX_BYTES));
            }
        }

        @Override
        public final boolean verify(long steps) {
            return fixture.holdsCopies(sink, MAX_BYTES);
        }
    }

    static final class Get extends Transfer {
        private final RemoteBuffer remote;

        private Get(Fixture fixture, LocalBuffer own, int bytes) {
            super(fixture, own.memory(), bytes);
            MemorySegment descriptor = own.descriptor();
            fixture.job().sendAndReceive(fixture.peer(), 0, own.descriptor(), fixture.peer(), 0, descriptor);
            remote = RemoteBuffer.of(fixture.job(), descriptor);
        }

        static Get fromPool(Fixture fixture, int bytes) {
            return new Get(fixture, LocalBuffer.allocate(fixture.job(), fixture.isOrigin() ? 0 : bytes), bytes);
        }

        static Get fromExposed(Fixture fixture, int bytes) {
            return new Get(fixture, LocalBuffer.expose(fixture.job(), sourceAtTarget(fixture, bytes)), bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                remote.get(sink);
            }
        }
    }
}
