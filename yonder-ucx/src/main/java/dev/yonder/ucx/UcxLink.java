package dev.yonder.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Receiver;
import dev.yonder.ucx.Staging.Buffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The two streams between this rank and one peer, as numbered {@link Records}. It connects at the first write or arrival,
 * and takes no bytes until the peer has answered, so that a peer never finishes unaware of bytes that are on their way.
 */
final class UcxLink implements Link {
    final Endpoint endpoint;
    final Transfers transfers;
    final long expectedProof;

    private final Lane lane;
    private final int rank;
    private final long ownProof;
    private final int mostStreamBytes;
    private final Handshake handshake;

    /** UCX does not keep active messages in order, as when a short one passes a long one on another rail. */
    private final Map<Integer, byte[]> early = new HashMap<>();

    private final List<Runnable> afterAbandoning = new ArrayList<>();

    private @Nullable Receiver receiver;
    private int nextSent;
    private int nextReceived;
    private boolean wanted;
    private boolean connected;
    private boolean abandoned;
    private boolean ownEndSent;
    private boolean ownEndSeen;
    private boolean peerEnded;

    UcxLink(Lane lane, int rank) {
        this.lane = lane;
        this.rank = rank;
        this.transfers = new Transfers(lane, this);
        this.endpoint = new Endpoint(lane, rank, this::advance);
        this.handshake = new Handshake(lane.rank < rank);
        this.mostStreamBytes = Records.mostStreamBytes(lane.context.rdma);
        this.ownProof = lane.proof(lane.rank, rank);
        this.expectedProof = lane.proof(rank, lane.rank);
    }

    @Override
    public long write(MemorySegment packed, long offset, long bytes) {
        return write(packed, offset, bytes, MemorySegment.NULL, 0, 0);
    }

    @Override
    public long write(
            MemorySegment packed,
            long offset,
            long bytes,
            MemorySegment payload,
            long payloadOffset,
            long payloadBytes) {
        long total = bytes + payloadBytes;
        if (abandoned || endpoint.failure() != null || lane.isClosing()) {
            return total;
        }
        long taken = 0;
        while (taken < total && isReady() && !ownEndSent && endpoint.hasRoom()) {
            long count = Math.min(total - taken, mostStreamBytes);
            long fromPacked = Math.clamp(bytes - taken, 0, count);
            Buffer buffer = lane.staging.take(Records.HEADER_BYTES + count);
            long start = buffer.address() + Records.HEADER_BYTES;
            try {
                MemorySegment.copy(packed, offset + Math.min(taken, bytes), Native.MEMORY, start, fromPacked);
                if (payloadBytes > 0) {
                    long from = payloadOffset + Math.max(0, taken - bytes);
                    requireAlive(payload);
                    MemorySegment.copy(payload, from, Native.MEMORY, start + fromPacked, count - fromPacked);
                }
            } catch (IllegalStateException arenaClosed) {
                lane.staging.giveBack(buffer);
                if (taken == 0) {
                    throw arenaClosed;
                }
                break;
            }
            send(Records.DATA, buffer, count);
            taken += count;
        }
        return taken;
    }

    private static void requireAlive(MemorySegment payload) {
        if (!payload.scope().isAlive()) {
            throw new IllegalStateException("the payload's arena is closed");
        }
    }

    /** Whether the peer has answered and is not lost. The first call starts to connect. */
    boolean isReady() {
        want();
        return handshake.isOver() && endpoint.isOpen();
    }

    private void want() {
        if (!wanted) {
            wanted = true;
            lane.outsideCallbacks(this::connect);
        }
    }

    private void connect() {
        if (!abandoned) {
            endpoint.open(lane.peers().address(rank));
            endpoint.flush();
            advance();
        }
    }

    /** Sends what the handshake and the transfers have due. */
    private void advance() {
        if (!handshake.isOver() && !abandoned && !lane.isClosing() && endpoint.isOpen()) {
            connected |= endpoint.isIdle();
            for (int kind = connected ? handshake.next() : Handshake.NOTHING;
                    kind != Handshake.NOTHING;
                    kind = handshake.next()) {
                signal(kind);
            }
        }
        transfers.advance();
    }

    private void signal(int kind) {
        if (endpoint.isOpen()) {
            send(kind, lane.staging.take(Records.HEADER_BYTES), 0);
        }
    }

    private void send(int kind, Buffer buffer, long bytes) {
        Records.writeHeader(buffer.address(), ownProof, lane.rank, nextSent++, kind);
        long size = Records.HEADER_BYTES + bytes;
        endpoint.follow(
                kind == Records.WIRED
                        ? lane.worker.sendWired(endpoint.handle(), buffer.address(), size, buffer.memoryHandle())
                        : lane.worker.send(endpoint.handle(), buffer.address(), size, buffer.memoryHandle()),
                buffer);
    }

    /** Takes a record whose proof is right. */
    void arrived(long record, long bytes) {
        if (abandoned) {
            return;
        }
        if (Records.sequence(record) == nextReceived && !lane.isStalled()) {
            handle(record, bytes);
            catchUp();
        } else {
            early.put(Records.sequence(record), Native.bytesAt(record, bytes));
        }
    }

    /** Handles the records that were kept and whose turn has come. */
    void catchUp() {
        while (!early.isEmpty() && early.containsKey(nextReceived)) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment next = arena.allocateFrom(JAVA_BYTE, early.remove(nextReceived));
                handle(next.address(), next.byteSize());
            }
        }
    }

    private void handle(long record, long bytes) {
        nextReceived++;
        switch (Records.kind(record)) {
            case Records.DATA -> {
                if (receiver == null) {
                    receiver = lane.peers().receiver(rank);
                }
                receiver.receive(Native.MEMORY, record + Records.HEADER_BYTES, bytes - Records.HEADER_BYTES);
            }
            case Records.HELLO, Records.WIRED -> {
                handshake.saw(Records.kind(record));
                want();
                lane.outsideCallbacks(this::advance);
            }
            case Records.END -> {
                peerEnded = true;
                signal(Records.END_SEEN);
            }
            case Records.END_SEEN -> ownEndSeen = true;
            case Records.GONE -> endpoint.fail("closed its connection without leaving");
            default -> endpoint.fail("sent a record of the unknown kind " + Records.kind(record));
        }
    }

    boolean isConnected() {
        return handshake.isOver() && endpoint.isOpen() && !abandoned;
    }

    /** Ends the outgoing stream, and tells whether both have ended with nothing lost. */
    boolean finish() {
        if (!wanted || abandoned) {
            return true;
        }
        if (!ownEndSent && isReady()) {
            ownEndSent = true;
            signal(Records.END);
        }
        return ownEndSeen && peerEnded && endpoint.isIdle();
    }

    /** Tells the peer that this rank is about to close, unless that is the orderly end. */
    void announceClose() {
        if (isConnected() && !(ownEndSent && peerEnded)) {
            signal(Records.GONE);
            if (lane.context.rdma) {
                // Closing discards what a device has not sent, whereas a socket keeps it.
                endpoint.flush();
            }
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    void whenAbandoned(Runnable action) {
        if (abandoned) {
            action.run();
        } else {
            afterAbandoning.add(action);
        }
    }

    /** Gives up a failed endpoint. A peer that has ended its stream may close whenever it has seen the end of ours. */
    void bury() {
        String cause = endpoint.failure();
        boolean died = !abandoned && !(peerEnded && ownEndSent);
        if (died && cause != null) {
            lane.peers().died(rank, cause);
        }
        abandon();
    }

    @Override
    public boolean hasEnded() {
        return peerEnded;
    }

    @Override
    public void abandon() {
        abandoned = true;
        early.clear();
        if (handshake.isOver() || endpoint.failure() != null) {
            // A half-made endpoint stays until it fails, or until the worker goes and can answer no wireup any more.
            lane.outsideCallbacks(endpoint::close);
        }
        lane.later(() -> {
            transfers.advance();
            while (!afterAbandoning.isEmpty() && !lane.isClosing()) {
                afterAbandoning.removeFirst().run();
            }
        });
    }
}
