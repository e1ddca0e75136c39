package dev.yonder.ofi;

import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.DescriptorShortage;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.fabric.FabricTransport;
import dev.yonder.internal.transport.stream.ByteReceiver;
import dev.yonder.ofi.Native.Function;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One lane on libfabric. Its address has three words: the endpoint, the provider's dialect, and the lifelines' address. */
final class OfiTransport extends FabricTransport {
    static final String NAME = "ofi";

    final OfiWorker worker;

    private final Transport tcp;
    private final Settings settings;
    private @Nullable Lifelines lifelines;

    /** Takes ownership of the worker even if this throws, and of the unstarted tcp transport only if it succeeds. */
    OfiTransport(OfiWorker worker, Transport tcp, Settings settings, int rank, byte[] secret) {
        super(NAME, worker, Function::inLibc, new DescriptorShortage(settings), rank, secret);
        this.worker = worker;
        this.tcp = tcp;
        this.settings = settings;
    }

    static String lifelineAddress(String address) {
        return address.split(" ", 3)[2];
    }

    @Override
    public String address() {
        return super.address() + " " + worker.port.offer.dialect() + " " + tcp.address();
    }

    @Override
    public boolean reaches(String peerAddress) {
        String[] words = peerAddress.split(" ", 3);
        return super.reaches(peerAddress)
                && words.length == 3
                && words[1].equals(worker.port.offer.dialect())
                && tcp.reaches(words[2]);
    }

    @Override
    public void start(Peers peers, IntFunction<ByteReceiver> receivers) {
        super.start(peers, receivers);
        lifelines = new Lifelines(tcp, lane(), worker, peers, settings);
        tcp.start(lifelines);
    }

    @Override
    public void inspect(long nowNanos) {
        super.inspect(nowNanos);
        Objects.requireNonNull(lifelines).inspect(nowNanos);
    }

    @Override
    public void sleep(long timeoutNanos) {
        super.sleep(Math.min(timeoutNanos, worker.sleepLimitNanos()));
    }

    @Override
    public void close() {
        try {
            super.close();
        } finally {
            tcp.close();
        }
    }
}
