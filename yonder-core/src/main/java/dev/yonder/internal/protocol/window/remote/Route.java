package dev.yonder.internal.protocol.window.remote;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.transport.RemoteMemory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The operations that one window has in flight to one member on one lane. Guarded by the engine lock. */
final class Route {
    /**
     * The answer budget, which bounds what the target may have to queue for this route. An answer costs its data plus
     * the overhead.
     */
    private static final long MOST_ANSWER_BYTES = 1 << 19;

    private static final long ANSWER_OVERHEAD_BYTES = 256;

    private final Origin origin;
    private final long key;
    private final int rank;
    private final Peer peer;
    private final int pieceBytes;
    private final LongMap<RemoteOperation<?>> operations = new LongMap<>();

    /** The asynchronous operations in flight. Their callers need not wait for them, so a flush must. */
    private final Set<RemoteOperation<?>> asyncInFlight = new HashSet<>();

    private final @Nullable HeldWrites held;
    private @Nullable StagedPut staged;
    private @Nullable DevicePath devices;
    private @Nullable LayoutSlots layouts;
    private @Nullable Flush unreported;
    private long lastId;
    private long asyncEnded;
    private long answerBytes;
    private boolean throttled;
    private long writes;
    private long confirmed;
    private int openType;
    private long openContinuation;
    private long openFrame;

    /** Its place in the origin's list of routes that a flush must visit, or -1. */
    int busyIndex = -1;

    /** Whether this lane carried writes meant for other lanes before those were known. Needs no lock. */
    volatile boolean carriedOtherLanes;

    Route(Origin origin, WindowContext context, int rank, Peer peer) {
        this.origin = origin;
        this.key = context.key();
        this.rank = rank;
        this.peer = peer;
        this.pieceBytes = Wire.pieceBytes(context.engine());
        this.held = context.engine().simulation() == null ? null : new HeldWrites(this);
        findPaths(context.engine());
    }

    /** Enables RDMA or staged puts, if the transport to the peer is known and suits them. */
    void findPaths(Engine engine) {
        if (held == null && peer.sharedMemory() != null) {
            staged = new StagedPut(this, engine);
        }
        RemoteMemory memory = peer.remoteMemory();
        devices = memory == null ? null : new DevicePath(this, engine, memory, origin.isDynamic());
        if (devices != null && !origin.isDynamic()) {
            devices.askForKey(0);
        }
    }

    @Nullable
    DevicePath devices() {
        return devices;
    }

    PeerFailedException lost(RemoteOperation<?> operation) {
        return origin.lost(operation);
    }

    long key() {
        return key;
    }

    int rank() {
        return rank;
    }

    Peer peer() {
        return peer;
    }

    int pieceBytes() {
        return pieceBytes;
    }

    @Nullable
    HeldWrites held() {
        return held;
    }

    void releaseHeld(boolean puts) {
        if (held != null) {
            held.release(puts);
        }
    }

    LayoutSlots layouts() {
        if (layouts == null) {
            layouts = new LayoutSlots(this);
        }
        return layouts;
    }

    /** Where to stage a put, or null. Only an idle route stages, so nothing that was started earlier can follow the put. */
    @Nullable
    StagedPut stagingFor(int bytes) {
        return confirmed == writes && bytes <= StagedPut.MOST_BYTES && operations.size() == 0 && !peer.hasQueued()
                ? staged
                : null;
    }

    private void packStaged() {
        if (staged != null && !staged.isEmpty()) {
            staged.pack(Wire.PUT);
        }
    }

    /** Reserves a frame and writes its key, or gives null if it would have to wait. */
    @Nullable
    FrameWriter begin(int type, int words, int payloadBytes) {
        packStaged();
        FrameWriter frame = peer.begin(Traffic.ONE_SIDED, type, words, payloadBytes);
        return frame == null ? null : frame.word(key);
    }

    FrameWriter force(int type, int words, int payloadBytes) {
        packStaged();
        return peer.force(Traffic.ONE_SIDED, type, words, payloadBytes).word(key);
    }

    /**
     * Finds room to append a write to the last frame, so that the target handles a series of small writes as one frame.
     * Returns the offset in the peer's send buffer, or -1.
     *
     * @param continuation must match the last frame: a put's offset, which is where the last put ended, or a store's
     * code
     */
    long roomToContinue(int type, long continuation, int bytes) {
        return type == openType && continuation == openContinuation ? peer.roomToExtend(openFrame, bytes) : -1;
    }

    /** Records a write that was just packed, and the value that the next write needs in order to extend its frame. */
    void notePacked(int type, long continuation) {
        openType = type;
        openContinuation = continuation;
        openFrame = peer.framesSent();
        noteWrite();
    }

    /** Notes a frame, packed or queued, that the next flush must confirm. */
    void noteWrite() {
        writes++;
        noteBusy();
    }

    void noteBusy() {
        if (busyIndex < 0) {
            origin.addBusy(this);
        }
    }

    void startTransfer(RemoteTransfer remoteTransfer, boolean async) {
        if (remoteTransfer.transfer.result() == null && remoteTransfer.needsFrameFlush()) {
            noteWrite();
        }
        remoteTransfer.prepare(async);
        start(remoteTransfer, async);
    }

    /** Packs what there is room for, and queues the rest. */
    void start(RemoteOperation<?> operation, boolean async) {
        packStaged();
        operation.id = ++lastId;
        if (peer.isDead()) {
            operation.cut(origin.lost(operation));
            return;
        }
        if (operation.writeTo(peer)) {
            operation.written();
        } else {
            peer.enqueue(Traffic.ONE_SIDED, operation);
        }
        if (!operation.isOver()) {
            operations.put(operation.id, operation);
            if (async && asyncInFlight.add(operation)) {
                origin.asyncInFlight++;
                noteBusy();
            }
        }
    }

    /** Returns the operation with this id, or null if it has already failed. */
    @Nullable
    RemoteOperation<?> operation(long id) {
        return operations.get(id);
    }

    void forget(RemoteOperation<?> operation) {
        operations.remove(operation.id);
        if (!asyncInFlight.isEmpty() && asyncInFlight.remove(operation)) {
            origin.asyncInFlight--;
            asyncEnded++;
        }
        leaveListIfIdle();
    }

    private void leaveListIfIdle() {
        if (busyIndex >= 0
                && confirmed == writes
                && devicesConfirmed()
                && asyncInFlight.isEmpty()
                && unreported == null) {
            origin.removeBusy(this);
        }
    }

    boolean devicesConfirmed() {
        return devices == null || devices.isConfirmed();
    }

    /** Starts a flush of the unconfirmed RDMA puts, if there are any, and adds it to the list. */
    void flushDevices(List<RemoteOperation<?>> into) {
        if (devices != null) {
            devices.flush(into);
        }
    }

    boolean mayAsk() {
        throttled = answerBytes >= MOST_ANSWER_BYTES;
        return !throttled;
    }

    /** Charges the answer budget for one answer, and returns the amount. */
    long reserve(long dataBytes) {
        answerBytes += dataBytes + ANSWER_OVERHEAD_BYTES;
        return dataBytes + ANSWER_OVERHEAD_BYTES;
    }

    /**
     * Returns the budget of one answer to the route, and gives the amount. Every answer but an operation's last is a
     * full piece.
     */
    long giveBack(long reserved) {
        long bytes = Math.min(reserved, pieceBytes + ANSWER_OVERHEAD_BYTES);
        answerBytes -= bytes;
        if (throttled) {
            peer.pushLater();
        }
        return bytes;
    }

    int asyncInFlight() {
        return asyncInFlight.size();
    }

    long asyncEnded() {
        return asyncEnded;
    }

    /** Adds the asynchronous operations that are not over. */
    void listAsync(List<RemoteOperation<?>> into) {
        if (!asyncInFlight.isEmpty()) {
            into.addAll(asyncInFlight);
        }
    }

    /** Sends a flush if there are writes to confirm, and adds all that the caller must wait for. */
    void flush(List<RemoteOperation<?>> into) {
        releaseHeld(true);
        listAsync(into);
        if (unreported != null) {
            into.add(unreported);
        }
        flushDevices(into);
        if (staged != null && !staged.isEmpty() && !peer.isDead()) {
            into.add(flushWith(staged));
        } else if (confirmed != writes) {
            Flush flush = new Flush(this, writes);
            start(flush, false);
            peer.push();
            into.add(flush);
        }
    }

    private Flush flushWith(StagedPut put) {
        assert operations.size() == 0 : "every other operation packs the staged put first";
        Flush flush = new Flush(this, writes);
        put.pack(Wire.PUT_FLUSH);
        peer.push();
        flush.id = Wire.PUT_FLUSH_ID;
        operations.put(flush.id, flush);
        flush.asked(0);
        flush.written();
        return flush;
    }

    /**
     * Records the outcome of a flush. A failure is kept until some caller has thrown it, since the thread that started
     * the flush may have been interrupted.
     */
    void confirm(long confirmedWrites, @Nullable Flush failed) {
        confirmed = Math.max(confirmed, confirmedWrites);
        if (failed != null && unreported == null) {
            unreported = failed;
        }
    }

    void reported() {
        unreported = null;
        leaveListIfIdle();
    }

    void cutOperations(Predicate<RemoteOperation<?>> chosen, Function<RemoteOperation<?>, RuntimeException> cause) {
        operations.values().stream()
                .filter(chosen)
                .toList()
                .forEach(operation -> operation.cut(cause.apply(operation)));
        if (throttled) {
            // A failed operation may be at the head of the peer's queue, waiting for budget that it no longer needs.
            peer.pushLater();
        }
    }
}
