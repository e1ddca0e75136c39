package dev.yonder.internal.transport.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The memory ordering of the production ring and doorbell. {@link RingStressTest} runs these. */
public final class RingStress {
    private static final MemorySegment MESSAGE = MemorySegment.ofArray(new long[] {1, 10, 100});
    private static final long MESSAGE_BYTES = 24;

    private RingStress() {}

    /** A ring of four records. */
    static final class Ring {
        final Doorbell readerBell = StressMemory.doorbell();
        final Doorbell writerBell = StressMemory.doorbell();
        final SummingReceiver receiver = new SummingReceiver();
        final RingWriter writer;
        final RingReader reader;

        Ring(int unreadMessages) {
            MemorySegment records = StressMemory.zeros(4 * RingFormat.ALIGNMENT);
            MemorySegment control = StressMemory.zeros(RingFormat.CONTROL_BYTES);
            writer = new RingWriter(records, control, readerBell);
            reader = new RingReader(records, control, receiver, writerBell);
            for (int message = 0; message < unreadMessages; message++) {
                write();
            }
        }

        boolean write() {
            return writer.write(MESSAGE, 0, MESSAGE_BYTES) > 0;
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
        private final Ring ring = new Ring(0);

        @Actor
        public void writer() {
            ring.write();
        }

        @Actor
        public void reader(J_Result result) {
            ring.reader.read();
            result.r1 = ring.receiver.sum;
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "false, false", expect = FORBIDDEN, desc = "The reader sleeps beside a record.")
    @Outcome(expect = ACCEPTABLE, desc = "It found the record, or was woken.")
    public static class SleepingReader {
        private final Ring ring = new Ring(0);

        @Actor
        public void writer() {
            ring.write();
        }

        @Actor
        public void reader(ZZ_Result result) {
            ring.readerBell.arm();
            result.r1 = ring.reader.read();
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
        private final Ring ring = new Ring(4);

        @Actor
        public void writer(ZZ_Result result) {
            ring.writerBell.arm();
            result.r1 = ring.write();
        }

        @Actor
        public void reader() {
            ring.reader.read();
        }

        @Arbiter
        public void sleep(ZZ_Result result) {
            result.r2 = ring.writerBell.sleep(1);
        }
    }
}
