package dev.yonder.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** Stands in for the layers above one transport, and records what it hands up. */
public final class TestRank implements Peers {
    /** A reported death, with the number of bytes that had arrived from that rank by then. */
    public record Death(String cause, int bytesBefore) {}

    private final Transport transport;
    private final IntFunction<String> addresses;
    private final Map<Integer, Link> links = new HashMap<>();
    private final Map<Integer, Recorder> recorders = new HashMap<>();
    private final Map<Integer, Death> deaths = new HashMap<>();
    private IntConsumer onReceive = _ -> {};
    private boolean closed;

    public TestRank(Transport transport, IntFunction<String> addresses) {
        this.transport = transport;
        this.addresses = addresses;
    }

    public Transport transport() {
        return transport;
    }

    public Link link(int rank) {
        return links.computeIfAbsent(rank, transport::link);
    }

    public byte[] received(int rank) {
        return recorder(rank).stream.toByteArray();
    }

    public int receivedBytes(int rank) {
        return recorder(rank).stream.size();
    }

    public Map<Integer, Death> deaths() {
        return deaths;
    }

    /** Runs an action, with the sender's rank, inside each call of a receiver. */
    public void onReceive(IntConsumer action) {
        onReceive = action;
    }

    public boolean isClosed() {
        return closed;
    }

    public void close() {
        if (!closed) {
            closed = true;
            transport.close();
        }
    }

    @Override
    public String address(int rank) {
        return addresses.apply(rank);
    }

    @Override
    public Receiver receiver(int rank) {
        return recorder(rank);
    }

    @Override
    public void standStill(int rank, String awaited, Runnable wait) {
        wait.run();
    }

    @Override
    public void died(int rank, String cause) {
        if (deaths.put(rank, new Death(cause, receivedBytes(rank))) != null) {
            throw new AssertionError("the death of rank " + rank + " was reported twice");
        }
    }

    private Recorder recorder(int rank) {
        return recorders.computeIfAbsent(rank, Recorder::new);
    }

    private final class Recorder implements Receiver {
        private final ByteArrayOutputStream stream = new ByteArrayOutputStream();
        private final int rank;

        Recorder(int rank) {
            this.rank = rank;
        }

        @Override
        public void receive(MemorySegment bytes, long offset, long length) {
            if (!bytes.isNative()) {
                throw new AssertionError("a receiver was given heap memory");
            }
            stream.writeBytes(bytes.asSlice(offset, length).toArray(JAVA_BYTE));
            onReceive.accept(rank);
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
}
