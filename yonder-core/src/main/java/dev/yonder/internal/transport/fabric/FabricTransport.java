package dev.yonder.internal.transport.fabric;

import dev.yonder.internal.transport.DescriptorShortage;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.stream.ByteReceiver;
import dev.yonder.internal.transport.stream.ByteStream;
import dev.yonder.internal.transport.stream.StreamTransport;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Streams and remote memory over one {@link Worker}. A peer's death comes out of {@link #poll} alone. */
public class FabricTransport extends StreamTransport {
    private final String name;
    private final Lane lane;
    private final @Nullable RemoteMemory memory;
    private final String address;

    /**
     * Takes the worker over, also if this throws.
     *
     * @param libc finds a function of the C library by its name
     * @param shortage lets a first contact wait for a file descriptor, if the library can bear that
     */
    public FabricTransport(
            String name,
            Worker worker,
            Function<String, EventPoller.Call> libc,
            @Nullable DescriptorShortage shortage,
            int rank,
            byte[] secret) {
        this.name = name;
        try {
            address = RecordFormat.address(name, worker.address());
            lane = new Lane(worker, libc, shortage, rank, secret);
        } catch (RuntimeException e) {
            worker.close();
            throw e;
        }
        memory = lane.traits.mostTransferBytes() == 0 ? null : new DeviceMemory(lane);
    }

    public final Lane lane() {
        return lane;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public boolean reaches(String peerAddress) {
        return peerAddress.startsWith(RecordFormat.scheme(name));
    }

    @Override
    public void start(Peers peers, IntFunction<ByteReceiver> receivers) {
        lane.start(peers, receivers);
    }

    @Override
    public final ByteStream stream(int rank) {
        return lane.link(rank);
    }

    @Override
    public final boolean poll() {
        return lane.poll();
    }

    @Override
    public void inspect(long nowNanos) {
        lane.inspect(nowNanos);
    }

    @Override
    public final void arm() {
        lane.arm();
    }

    @Override
    public void sleep(long timeoutNanos) {
        lane.poller.sleep(timeoutNanos);
    }

    @Override
    public final void disarm() {
        lane.disarm();
    }

    @Override
    public final void wake() {
        lane.poller.ring();
    }

    @Override
    public final int connectedPeers() {
        return (int) lane.links().stream().filter(RecordStream::isConnected).count();
    }

    @Override
    public final boolean finish() {
        return lane.finish();
    }

    @Override
    public final @Nullable RemoteMemory remoteMemory() {
        return memory;
    }

    @Override
    public void close() {
        lane.close();
    }
}
