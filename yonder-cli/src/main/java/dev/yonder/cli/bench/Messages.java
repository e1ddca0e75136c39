package dev.yonder.cli.bench;

import static dev.yonder.cli.bench.Fixture.BATCH;

import dev.yonder.Job;
import dev.yonder.Request;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** The cases of tagged messages. */
final class Messages {
    private static final int DATA = 0;
    private static final int ANSWER = 1;

    private Messages() {}

    record PingPong(Fixture fixture, MemorySegment source, MemorySegment sink) implements Loop {
        PingPong(Fixture fixture, int bytes) {
            this(fixture, fixture.source(bytes), fixture.sink(bytes));
        }

        @Override
        public void run(int steps) {
            Job job = fixture.job();
            if (fixture.isOrigin()) {
                for (int i = 0; i < steps; i++) {
                    job.send(1, DATA, source);
                    job.receive(1, DATA, sink);
                }
            } else {
                for (int i = 0; i < steps; i++) {
                    job.receive(0, DATA, sink);
                    job.send(0, DATA, source);
                }
            }
        }

        @Override
        public boolean verify(long steps) {
            return fixture.holdsCopies(sink, sink.byteSize());
        }
    }

    /** Rank 0's array goes to an array of rank 1 and back. */
    record HeapPingPong(Fixture fixture, MemorySegment out, MemorySegment in) implements Loop {
        HeapPingPong(Fixture fixture, int bytes) {
            this(fixture, MemorySegment.ofArray(new long[bytes / Long.BYTES]), MemorySegment.ofArray(new byte[bytes]));
        }

        @Override
        public void prepare() {
            out.copyFrom(fixture.source(out.byteSize()));
        }

        @Override
        public void run(int steps) {
            Job job = fixture.job();
            for (int i = 0; i < steps; i++) {
                if (fixture.isOrigin()) {
                    job.send(1, DATA, out);
                    job.receive(1, DATA, in);
                } else {
                    job.receive(0, DATA, in);
                    job.send(0, DATA, in);
                }
            }
        }

        @Override
        public boolean verify(long steps) {
            return fixture.holdsCopies(in, in.byteSize());
        }
    }

    static final class Stream implements Loop {
        private final Fixture fixture;
        private final Job job;
        private final MemorySegment source;
        private final MemorySegment nothing;
        private final MemorySegment sink;
        private final MemorySegment[] slots = new MemorySegment[BATCH];
        private final Request<?>[] requests = new Request<?>[BATCH];
        private final List<Request<?>> batch = Arrays.asList(requests);

        Stream(Fixture fixture, int bytes) {
            this.fixture = fixture;
            job = fixture.job();
            source = fixture.source(bytes);
            nothing = fixture.sink(0);
            sink = fixture.sink((long) BATCH * bytes);
            Arrays.setAll(slots, slot -> sink.asSlice((long) slot * bytes, bytes));
        }

        @Override
        public void run(int steps) {
            for (int i = 0; i < steps; i++) {
                if (fixture.isOrigin()) {
                    sendBatch();
                } else {
                    receiveBatch();
                }
            }
        }

        private void sendBatch() {
            for (int i = 0; i < BATCH; i++) {
                requests[i] = job.sendAsync(1, DATA, source);
            }
            Request.awaitAll(batch);
            job.receive(1, ANSWER, nothing);
        }

        private void receiveBatch() {
            for (int i = 0; i < BATCH; i++) {
                requests[i] = job.receiveAsync(0, DATA, slots[i]);
            }
            Request.awaitAll(batch);
            job.send(0, ANSWER, nothing);
        }

        @Override
        public boolean verify(long steps) {
            return fixture.isOrigin() || fixture.holdsCopies(sink, source.byteSize());
        }
    }
}
