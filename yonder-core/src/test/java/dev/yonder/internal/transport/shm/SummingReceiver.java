package dev.yonder.internal.transport.shm;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Receiver;
import java.util.ArrayList;
import java.util.List;

/** Adds up the longs of all messages, and notes their sizes. */
final class SummingReceiver implements Receiver {
    final List<Integer> sizes = new ArrayList<>();
    long sum;

    @Override
    public boolean receive(int id, RawMemory memory, long offset, int bytes) {
        sizes.add(bytes);
        for (long at = 0; at + Long.BYTES <= bytes; at += Long.BYTES) {
            sum += memory.getLong(offset + at);
        }
        return true;
    }

    @Override
    public Placement place(int id, RawMemory memory, long offset, int headerBytes, int payloadBytes) {
        throw new AssertionError("a ring has no payload apart");
    }

    @Override
    public void placed() {
        throw new AssertionError("no placement was offered");
    }

    @Override
    public void garbled(String fault) {
        throw new AssertionError("the ring " + fault);
    }
}
