package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.internal.transport.Receiver;
import java.lang.foreign.MemorySegment;

/** Adds up a stream of longs. */
final class SummingReceiver implements Receiver {
    long sum;

    @Override
    public void receive(MemorySegment bytes, long offset, long length) {
        for (long at = 0; at < length; at += Long.BYTES) {
            sum += bytes.get(JAVA_LONG, offset + at);
        }
    }

    @Override
    public MemorySegment placement() {
        return null;
    }

    @Override
    public void placed(long bytes) {
        throw new AssertionError("no placement was offered");
    }
}
