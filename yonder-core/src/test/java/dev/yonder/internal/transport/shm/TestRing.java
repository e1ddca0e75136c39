package dev.yonder.internal.transport.shm;

import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Link;

/** Both ends of one ring, with their doorbells. */
final class TestRing {
    /** No test sends fragments, so this stays empty. */
    private static final BufferPool POOL = new BufferPool();

    final Doorbell readerBell = StressMemory.doorbell();
    final Doorbell writerBell = StressMemory.doorbell();
    final SummingReceiver receiver = new SummingReceiver();
    final RawMemory records;
    final RingWriter writer;
    final RingReader reader;

    TestRing(long bytes) {
        records = RawMemory.of(StressMemory.zeros(bytes));
        RawMemory control = RawMemory.of(StressMemory.zeros(RingFormat.CONTROL_BYTES));
        writer = new RingWriter(records, control, readerBell, 0);
        reader = new RingReader(records, control, receiver, new Fragments.Joiner(POOL, 0), writerBell);
    }

    /** Commits a message, and tells whether there was room. */
    boolean commit(long... words) {
        long at = writer.claim(words.length * Long.BYTES);
        if (at == Link.NO_ROOM) {
            return false;
        }
        for (int i = 0; i < words.length; i++) {
            records.putLong(at + (long) i * Long.BYTES, words[i]);
        }
        writer.commit(0, words.length * Long.BYTES);
        return true;
    }

    boolean send(long... words) {
        boolean committed = commit(words);
        writer.flush();
        return committed;
    }

    boolean read() {
        return reader.read() != RingReader.EMPTY;
    }
}
