package dev.yonder.internal.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The memory ordering of the production ring and doorbell. {@link RingStressTest} runs these. */
public final class RingStress {

    private RingStress() {}

    /** A ring of four records. */
    static TestRing ring(int unreadMessages) {
        TestRing ring = new TestRing(4 * RingFormat.ALIGNMENT);
        ring.reader.setPolled(true);
        for (int message = 0; message < unreadMessages; message++) {
            ring.send(1, 10, 100);
        }
        return ring;
    }

    @JCStressTest
    @State
    @Outcome(id = "false, false", expect = FORBIDDEN, desc = "A record lies in a ring that nobody looks at.")
    @Outcome(expect = ACCEPTABLE, desc = "The reader found the record, or was left a notice.")
    public static class DroppedRing {
        private final TestRing ring = ring(0);

        @Actor
        public void writer() {
            ring.send(1, 10, 100);
        }

        @Actor
        public void reader(ZZ_Result result) {
            ring.reader.setPolled(false);
            result.r1 = ring.reader.hasNext();
        }

        @Arbiter
        public void notice(ZZ_Result result) {
            result.r2 = ring.readerBell.hasNotices();
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"0", "111"},
            expect = ACCEPTABLE,
            desc = "Nothing yet, or the whole record.")
    @Outcome(expect = FORBIDDEN, desc = "The ready word was seen before the bytes.")
    public static class Publication {
        private final TestRing ring = ring(0);

        @Actor
        public void writer() {
            ring.send(1, 10, 100);
        }

        @Actor
        public void reader(J_Result result) {
            ring.read();
            result.r1 = ring.receiver.sum;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "false, false", expect = FORBIDDEN, desc = "The reader sleeps beside a record.")
    @Outcome(expect = ACCEPTABLE, desc = "It found the record, or was woken.")
    public static class SleepingReader {
        private final TestRing ring = ring(0);

        @Actor
        public void writer() {
            ring.send(1, 10, 100);
        }

        @Actor
        public void reader(ZZ_Result result) {
            ring.readerBell.arm();
            result.r1 = ring.read();
        }

        @Arbiter
        public void sleep(ZZ_Result result) {
            result.r2 = ring.readerBell.sleep(1);
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "false, false", expect = FORBIDDEN, desc = "The writer sleeps beside an empty ring.")
    @Outcome(expect = ACCEPTABLE, desc = "It found room, or was woken.")
    public static class SleepingWriter {
        private final TestRing ring = ring(4);

        @Actor
        public void writer(ZZ_Result result) {
            ring.writerBell.arm();
            result.r1 = ring.send(1, 10, 100);
        }

        @Actor
        public void reader() {
            ring.read();
        }

        @Arbiter
        public void sleep(ZZ_Result result) {
            result.r2 = ring.writerBell.sleep(1);
        }
    }
}
