package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;

/** The cases of a window's puts and gets. */
final class Transfers {
    private Transfers() {}

    /** What the cases have in common: a put must leave the source at the start of the peer's part. */
    abstract static class Transfer implements Loop {
        final Fixture fixture;
        final Window window;
        final int peer;
        final int bytes;
        final MemorySegment source;

        Transfer(Fixture fixture, int bytes) {
            this.fixture = fixture;
            this.window = fixture.window();
            this.peer = fixture.peer();
            this.bytes = bytes;
            this.source = fixture.source(bytes);
        }

        @Override
        public boolean verify(long steps) {
            return fixture.isOrigin() || arrived(1);
        }

        final boolean arrived(long copies) {
            return fixture.holdsCopies(fixture.local(copies * bytes), bytes);
        }
    }

    static final class Put extends Transfer {
        Put(Fixture fixture, int bytes) {
            super(fixture, bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                window.put(peer, 0, source);
                window.flush(peer);
            }
        }
    }

    static final class Get extends Transfer {
        private final MemorySegment sink;

        Get(Fixture fixture, int bytes) {
            super(fixture, bytes);
            sink = fixture.sink(bytes);
        }

        @Override
        public void prepare() {
            if (!fixture.isOrigin()) {
                window.local().copyFrom(source);
            }
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                window.get(peer, 0, sink);
                window.flush(peer);
            }
        }

        @Override
        public boolean verify(long steps) {
            return !fixture.isOrigin() || fixture.holdsCopies(sink, bytes);
        }
    }

    static final class PutStream extends Transfer {
        PutStream(Fixture fixture, int bytes) {
            super(fixture, bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                for (int place = 0; place < BATCH; place++) {
                    window.put(peer, (long) place * bytes, source);
                }
                window.flush(peer);
            }
        }

        @Override
        public boolean verify(long steps) {
            return fixture.isOrigin() || arrived(BATCH);
        }
    }

    /** What ucx_perftest's ucp_put_bw does: puts to one place, with a flush only now and then. */
    static final class PutBandwidth extends Transfer {
        static final int PUTS = 16;

        PutBandwidth(Fixture fixture, int bytes) {
            super(fixture, bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                for (int put = 0; put < PUTS; put++) {
                    window.putAsync(peer, 0, source);
                }
                window.flush(peer);
            }
        }
    }

    static final class PutStrided extends Transfer {
        private final Layout packed;
        private final Layout everyOther;

        PutStrided(Fixture fixture, int bytes) {
            super(fixture, bytes);
            packed = Layout.contiguous(DataType.DOUBLE, bytes / Double.BYTES);
            everyOther = Layout.strided(DataType.DOUBLE, packed.elements(), 1, 2);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                window.put(peer, 0, everyOther, source, 0, packed);
                window.flush(peer);
            }
        }

        @Override
        public boolean verify(long steps) {
            for (long i = 0; !fixture.isOrigin() && i < 2 * packed.elements(); i++) {
                long expected = i % 2 == 0 ? source.getAtIndex(JAVA_LONG, i / 2) : 0;
                if (window.local().getAtIndex(JAVA_LONG, i) != expected) {
                    return false;
                }
            }
            return true;
        }
    }

    static final class LockPut extends Transfer {
        LockPut(Fixture fixture, int bytes) {
            super(fixture, bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                try (Epoch _ = window.lock(peer)) {
                    window.put(peer, 0, source);
                }
            }
        }
    }

    static final class FencePut extends Transfer {
        FencePut(Fixture fixture, int bytes) {
            super(fixture, bytes);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                window.put(peer, 0, source);
                window.fence();
            }
        }

        @Override
        public boolean verify(long steps) {
            return arrived(1);
        }
    }

    /** An array goes to the peer, and comes back into another. */
    static final class HeapPutGet extends Transfer {
        private final MemorySegment out;
        private final MemorySegment in;

        HeapPutGet(Fixture fixture, int bytes) {
            super(fixture, bytes);
            out = MemorySegment.ofArray(new double[bytes / Double.BYTES]);
            in = MemorySegment.ofArray(new byte[bytes]);
        }

        @Override
        public void prepare() {
            out.copyFrom(source);
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                window.put(peer, 0, out);
                window.flush(peer);
                window.get(peer, 0, in);
            }
        }

        @Override
        public boolean verify(long steps) {
            return fixture.isOrigin() ? fixture.holdsCopies(in, bytes) : arrived(1);
        }
    }
}
