package dev.yonder.internal.transport.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.stream.ByteReceiver;
import dev.yonder.internal.transport.stream.ByteStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The two streams between this rank and one peer, as numbered {@link RecordFormat}. It connects at the first write or arrival,
 * and takes no bytes until the peer has answered, so that a peer never finishes unaware of bytes that are on their way.
 */
public final class RecordStream implements ByteStream {

    public final int rank;
    public final Endpoint endpoint;
    final Transfers transfers;
    final long expectedProof;

    private final Lane lane;
    private final RecordSender recordSender;
    private final Handshake handshake;

    /** Records may come out of order, as when a short one passes a long one. */
    private final Map<Integer, byte[]> early = new HashMap<>();

    private final List<Runnable> afterAbandoning = new ArrayList<>();

    private @Nullable ByteReceiver receiver;

    // The rest of a record, while the lane is paused for it.
    private RawMemory unread = RawMemory.NONE;
    private long unreadOffset;
    private long unreadBytes;

    private int nextReceived;
    private boolean wanted;
    private boolean connected;
    private boolean abandoned;
    private boolean ownEndSent;
    private boolean ownEndSeen;
    private boolean peerEnded;

    RecordStream(Lane lane, int rank) {
        this.lane = lane;
        this.rank = rank;
        this.transfers = new Transfers(lane, this);
        this.endpoint = new Endpoint(lane, rank, this::advance);
        this.handshake = new Handshake(lane.rank < rank);
        this.recordSender = new RecordSender(lane, endpoint, rank);
        this.expectedProof = lane.proof(rank, lane.rank);
    }

    @Override
    public long write(RawMemory packed, long offset, long bytes) {
        return write(packed, offset, bytes, MemorySegment.NULL, false);
    }

    @Override
    public long write(
            RawMemory packed, long offset, long bytes, MemorySegment payload, long payloadOffset, long payloadBytes) {
        return write(packed, offset, bytes, payload.asSlice(payloadOffset, payloadBytes), false);
    }

    @Override
    public long writeSteady(
            RawMemory packed, long offset, long bytes, MemorySegment payload, long payloadOffset, long payloadBytes) {
        return write(packed, offset, bytes, payload.asSlice(payloadOffset, payloadBytes), true);
    }

    @Override
    public boolean readsPayload() {
        return recordSender.readsPayload() && !abandoned && !lane.isClosing();
    }

    private long write(RawMemory packed, long offset, long bytes, MemorySegment payload, boolean steady) {
        if (abandoned || lane.isClosing() || (endpoint.failure() != null && !recordSender.readsPayload())) {
            return bytes + payload.byteSize();
        }
        return isReady() && !ownEndSent ? recordSender.write(packed, offset, bytes, payload, steady) : 0;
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
        if (!abandoned
                && !lane.isClosing()
                && lane.peers().lookUp(rank, () -> lane.later(this::connect))
                && lane.mayConnect(this::connect)) {
            endpoint.open(lane.peers().address(rank));
            endpoint.flush();
            advance();
        }
    }

    /** Sends what the handshake and the transfers have due. */
    private void advance() {
        recordSender.sendOwedSignals();
        if (!handshake.isOver() && !abandoned && !lane.isClosing() && endpoint.isOpen()) {
            connected |= endpoint.isIdle();
            for (int kind = connected ? handshake.next() : Handshake.NOTHING;
                    kind != Handshake.NOTHING;
                    kind = handshake.next()) {
                recordSender.signal(kind);
            }
        }
        transfers.advance();
        if (abandoned) {
            recordSender.forgetPayload();
        }
    }

    /** Takes an authenticated record. Its bytes may continue in a second range of the memory. */
    void arrived(RawMemory memory, long record, long bytes, long rest, long restBytes) {
        if (abandoned) {
            return;
        }
        if (RecordFormat.sequence(memory, record) == nextReceived) {
            handle(memory, record, bytes, restBytes == 0 && early.isEmpty());
            receive(memory, rest, restBytes, false);
            catchUp();
        } else {
            byte[] whole = new byte[Math.toIntExact(bytes + restBytes)];
            memory.copyTo(record, MemorySegment.ofArray(whole), 0, bytes);
            memory.copyTo(rest, MemorySegment.ofArray(whole), bytes, restBytes);
            early.put(RecordFormat.sequence(memory, record), whole);
        }
    }

    /** Handles the records that were kept and whose turn has come. */
    private void catchUp() {
        while (!early.isEmpty() && early.containsKey(nextReceived)) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment next = arena.allocateFrom(JAVA_BYTE, early.remove(nextReceived));
                handle(RawMemory.of(next), 0, next.byteSize(), false);
            }
        }
    }

    private void handle(RawMemory memory, long record, long bytes, boolean isLast) {
        nextReceived++;
        endpoint.credit.returned(RecordFormat.credit(memory, record));
        int kind = RecordFormat.kind(memory, record);
        switch (kind) {
            case RecordFormat.DATA -> {
                receive(memory, record + RecordFormat.HEADER_BYTES, bytes - RecordFormat.HEADER_BYTES, isLast);
                if (endpoint.credit.received(bytes - RecordFormat.HEADER_BYTES)) {
                    recordSender.signal(RecordFormat.CREDIT);
                }
            }
            case RecordFormat.CREDIT -> {}
            case RecordFormat.HELLO, RecordFormat.WIRED -> {
                handshake.saw(kind);
                want();
                lane.outsideCallbacks(this::advance);
            }
            case RecordFormat.END -> {
                peerEnded = true;
                recordSender.signal(RecordFormat.END_SEEN);
            }
            case RecordFormat.END_SEEN -> ownEndSeen = true;
            case RecordFormat.GONE -> endpoint.fail("closed its connection without leaving");
            default -> endpoint.fail("sent a record of the unknown kind " + kind);
        }
    }

    /** Hands bytes over. If no others wait behind them, it may stop at the message that the polling thread waits for. */
    private void receive(RawMemory memory, long offset, long bytes, boolean areLast) {
        if (bytes == 0 || abandoned) {
            return;
        }
        if (receiver == null) {
            receiver = lane.receiver(rank);
        }
        if (!areLast || !lane.mayPause()) {
            receiver.receive(memory, offset, bytes);
            return;
        }
        long taken = receiver.receiveWanted(memory, offset, bytes);
        if (taken < bytes) {
            unread = memory;
            unreadOffset = offset + taken;
            unreadBytes = bytes - taken;
            lane.pause(this);
        }
    }

    /** Goes on with the record for which the lane was paused. */
    void resume() {
        receive(unread, unreadOffset, unreadBytes, true);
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
            recordSender.signal(RecordFormat.END);
        }
        return ownEndSeen && peerEnded && endpoint.isIdle() && !recordSender.owesSignals();
    }

    /** Tells the peer that this rank is about to close, unless that is the orderly end. */
    void announceClose() {
        if (isConnected() && !(ownEndSent && peerEnded)) {
            recordSender.signal(RecordFormat.GONE);
            if (lane.traits.rdma()) {
                // Closing discards what a device has not sent, whereas a socket keeps it.
                endpoint.flush();
            }
        }
    }

    /** The number of records that were handed to the worker, which wraps round. */
    public int recordsSent() {
        return recordSender.sent();
    }

    /** The number of records that have arrived with none missing, which wraps round. */
    public int recordsReceived() {
        return nextReceived;
    }

    /** Sends a record that says nothing, to see whether it arrives. */
    public void probe() {
        if (isConnected() && !ownEndSent) {
            recordSender.signal(RecordFormat.HELLO);
        }
    }

    /** Whether this rank has written to the peer or heard from it, and so knows its address or is about to. */
    public boolean isWanted() {
        return wanted;
    }

    public boolean isAbandoned() {
        return abandoned;
    }

    void whenAbandoned(Runnable action) {
        if (abandoned) {
            action.run();
        } else {
            afterAbandoning.add(action);
        }
    }

    /**
     * Reports a failed endpoint as the peer's death, unless both streams had ended, after which the peer is free to
     * close.
     */
    void reportFailure() {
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
        if (handshake.isOver() || endpoint.failure() != null || lane.worker.closesInHandshake()) {
            // Any other endpoint stays until it fails or the worker is closed.
            lane.outsideCallbacks(endpoint::close);
        }
        lane.later(() -> {
            advance();
            while (!afterAbandoning.isEmpty() && !lane.isClosing()) {
                afterAbandoning.removeFirst().run();
            }
        });
    }
}
