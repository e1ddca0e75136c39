package dev.yonder.internal.transport.stream;

import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A transport whose medium carries bytes. This class turns its streams into links. */
public abstract class StreamTransport implements Transport {
    private final Map<Integer, Reassembler> reassemblers = new HashMap<>();
    private @Nullable Peers peers;

    protected StreamTransport() {}

    /** Starts serving. The function gives the same receiver each time for a rank. */
    public abstract void start(Peers above, IntFunction<ByteReceiver> receivers);

    /** Gives the stream to a peer. Called at most once per peer, on first use, and never for this rank itself. */
    public abstract ByteStream stream(int rank);

    @Override
    public final void start(Peers above) {
        peers = above;
        start(above, this::reassembler);
    }

    @Override
    public final Link link(int rank) {
        return new StreamLink(stream(rank), rank, peers());
    }

    private Reassembler reassembler(int rank) {
        Reassembler reassembler = reassemblers.get(rank);
        if (reassembler == null) {
            reassembler = new Reassembler(peers().receiver(rank), peers());
            reassemblers.put(rank, reassembler);
        }
        return reassembler;
    }

    private Peers peers() {
        return Objects.requireNonNull(peers, "the transport has not been started");
    }
}
