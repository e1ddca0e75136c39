package dev.yonder.internal.protocol.window.remote;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.window.part.Site;
import dev.yonder.internal.transport.RemoteMemory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one window has under way to one member on one lane. Guarded by the engine lock. */
final class Route {
    /** What the target may have to queue for this route: an answer counts as its data and the overhead. */
    private static final long MOST_ANSWER_BYTES = 1 << 19;

    private static final long ANSWER_OVERHEAD_BYTES = 256;

    private final Origin origin;
    private final long key;
    private final int rank;
    private final Peer peer;
    private final int pieceBytes;
    private final Map<Long, Errand<?>> errands = new HashMap<>();

    /** The errands that no thread is bound to wait for, which a flush must. */
    private final Set<Errand<?>> unattended = new HashSet<>();

    private final @Nullable HeldWrites held;
    private @Nullable DevicePath devices;
    private @Nullable LayoutSlots layouts;
    private @Nullable Flush unreported;
    private long lastId;
    private long unattendedEnded;
    private long answerBytes;
    private boolean throttled;
    private long writes;
    private long confirmed;
    private int openType;
    private long openSequel;
    private long openFrame;

    /** Its place in the origin's list of routes that a flush must visit, or -1. */
    int busyIndex = -1;

    /** Whether it has carried writes of other lanes, before those were known. Needs no lock. */
    volatile boolean stoodIn;

    Route(Origin origin, Site site, int rank, Peer peer) {
        this.origin = origin;
        this.key = site.key();
        this.rank = rank;
        this.peer = peer;
        this.pieceBytes = Wire.pieceBytes(site.engine());
        this.held = site.engine().simulation() == null ? null : new HeldWrites(this);
        findDevices(site.engine());
    }

    /** Takes the devices into use, if the transport to the peer is known and has some. */
    void findDevices(Engine engine) {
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

    PeerFailedException lost(Errand<?> errand) {
        return origin.lost(errand);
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

    /** Reserves a frame and writes its key, or gives null if it would have to wait. */
    @Nullable
    FrameWriter begin(int type, int words, int payloadBytes) {
        FrameWriter frame = peer.begin(Traffic.ONE_SIDED, type, words, payloadBytes);
        return frame == null ? null : frame.word(key);
    }

    FrameWriter force(int type, int words, int payloadBytes) {
        return peer.force(Traffic.ONE_SIDED, type, words, payloadBytes).word(key);
    }

    /**
     * Finds room to add a write to the last frame, so that a run of small writes costs the target one. Gives its offset in
     * the peer's packed memory, or -1.
     *
     * @param sequel what the write must be for that: the offset where a put ended, or a store's code
     */
    long roomToContinue(int type, long sequel, int bytes) {
        return type == openType && sequel == openSequel ? peer.roomToExtend(openFrame, bytes) : -1;
    }

    /** Notes a write that has just been packed in or added to the last frame, and what could continue it. */
    void notePacked(int type, long sequel) {
        openType = type;
        openSequel = sequel;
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

    void ship(Shipment shipment, boolean async) {
        if (shipment.transfer.result() == null && shipment.needsFrameFlush()) {
            noteWrite();
        }
        shipment.prepare(async);
        start(shipment, async);
    }

    /** Packs what there is room for, and queues the rest. */
    void start(Errand<?> errand, boolean async) {
        errand.id = ++lastId;
        if (peer.isDead()) {
            errand.cut(origin.lost(errand));
            return;
        }
        if (errand.writeTo(peer)) {
            errand.written();
        } else {
            peer.enqueue(Traffic.ONE_SIDED, errand);
        }
        if (!errand.isOver()) {
            errands.put(errand.id, errand);
            if (async && unattended.add(errand)) {
                origin.unattended++;
                noteBusy();
            }
        }
    }

    /** The errand that an answer is for, or null if it has been cut. */
    @Nullable
    Errand<?> errand(long id) {
        return errands.get(id);
    }

    void forget(Errand<?> errand) {
        errands.remove(errand.id);
        if (!unattended.isEmpty() && unattended.remove(errand)) {
            origin.unattended--;
            unattendedEnded++;
        }
        leaveListIfIdle();
    }

    private void leaveListIfIdle() {
        if (busyIndex >= 0 && confirmed == writes && devicesConfirmed() && unattended.isEmpty() && unreported == null) {
            origin.removeBusy(this);
        }
    }

    boolean devicesConfirmed() {
        return devices == null || devices.isConfirmed();
    }

    /** Starts a flush of the puts that passed the frames by, if there are any, and adds it. */
    void flushDevices(List<Errand<?>> into) {
        if (devices != null) {
            devices.flush(into);
        }
    }

    boolean mayAsk() {
        throttled = answerBytes >= MOST_ANSWER_BYTES;
        return !throttled;
    }

    /** Takes the room for one answer, and tells how much that is. */
    long reserve(long dataBytes) {
        answerBytes += dataBytes + ANSWER_OVERHEAD_BYTES;
        return dataBytes + ANSWER_OVERHEAD_BYTES;
    }

    /** Frees the room of an errand's next answer, and tells how much that is. All but its last are of a whole piece. */
    long giveBack(long reserved) {
        long bytes = Math.min(reserved, pieceBytes + ANSWER_OVERHEAD_BYTES);
        answerBytes -= bytes;
        if (throttled) {
            peer.pushLater();
        }
        return bytes;
    }

    int unattended() {
        return unattended.size();
    }

    long unattendedEnded() {
        return unattendedEnded;
    }

    /** Adds the asynchronous errands that are not over. */
    void listUnattended(List<Errand<?>> into) {
        if (!unattended.isEmpty()) {
            into.addAll(unattended);
        }
    }

    /** Sends a flush if there are writes to confirm, and adds all that the caller must wait for. */
    void flush(List<Errand<?>> into) {
        releaseHeld(true);
        listUnattended(into);
        if (unreported != null) {
            into.add(unreported);
        }
        flushDevices(into);
        if (confirmed != writes) {
            Flush flush = new Flush(this, writes);
            start(flush, false);
            peer.push();
            into.add(flush);
        }
    }

    /** Takes a flush's outcome. A failure is kept until a caller has thrown it, as the first may have been interrupted. */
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

    void cutErrands(Predicate<Errand<?>> chosen, Function<Errand<?>, RuntimeException> cause) {
        errands.values().stream().filter(chosen).toList().forEach(errand -> errand.cut(cause.apply(errand)));
        if (throttled) {
            // One of them may head the peer's queue, waiting for answers that are no longer counted.
            peer.pushLater();
        }
    }
}
