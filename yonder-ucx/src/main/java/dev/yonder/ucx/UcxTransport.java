package dev.yonder.ucx;

import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.stream.ByteReceiver;
import dev.yonder.internal.transport.stream.ByteStream;
import dev.yonder.internal.transport.stream.StreamTransport;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.function.IntFunction;

/** Streams over the active messages of one UCX worker. A peer's death comes out of {@link #poll} alone. */
final class UcxTransport extends StreamTransport {
    static final String NAME = "ucx";

    /** What to undo, last first: memory is freed only when neither UCX nor a device can reach it. */
    private final ArrayDeque<Runnable> closers = new ArrayDeque<>();

    private final Lane lane;
    private final RemoteMemory memory;
    private final String address;

    UcxTransport(Ucp ucp, LanePlan plan, int rank, int size, byte[] secret) {
        try {
            Arena arena = Arena.ofShared();
            closers.push(arena::close);
            Context context = new Context(ucp, plan);
            closers.push(context::close);
            Worker worker = new Worker(context, arena);
            closers.push(worker::close);
            lane = new Lane(context, worker, arena, rank, size, secret);
            closers.push(lane::close);
            memory = new UcxMemory(lane);
            worker.listen(lane);
            address = Records.SCHEME + Base64.getEncoder().encodeToString(worker.address());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Lane lane() {
        return lane;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String address() {
        return address;
    }

    @Override
    public boolean reaches(String peerAddress) {
        return peerAddress.startsWith(Records.SCHEME);
    }

    @Override
    public void start(Peers peers, IntFunction<ByteReceiver> receivers) {
        lane.start(peers, receivers);
    }

    @Override
    public ByteStream stream(int rank) {
        return lane.link(rank);
    }

    @Override
    public boolean poll() {
        return lane.poll();
    }

    /** UCX keeps its own time limits, and checks its peers as part of progress. */
    @Override
    public void inspect(long nowNanos) {
        lane.registrations.inspect(nowNanos);
    }

    @Override
    public void arm() {
        lane.arm();
    }

    @Override
    public void sleep(long timeoutNanos) {
        lane.alarm.sleep(timeoutNanos);
    }

    @Override
    public void disarm() {
        lane.disarm();
    }

    @Override
    public void wake() {
        lane.alarm.ring();
    }

    @Override
    public int connectedPeers() {
        return (int) lane.links().stream().filter(UcxLink::isConnected).count();
    }

    @Override
    public boolean finish() {
        return lane.finish();
    }

    @Override
    public RemoteMemory remoteMemory() {
        return memory;
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
