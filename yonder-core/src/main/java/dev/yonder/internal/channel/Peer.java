package dev.yonder.internal.channel;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.observe.meter.Meter;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.GatheringLink;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Receiver;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The frames to and from one rank on one lane. Guarded by the engine lock; nothing here waits.
 *
 * <p>There are three ways to send. {@link #begin} claims room in the link if there is some now. {@link #enqueue} lets work
 * wait for room with no copy. {@link #force} and {@link #post} always succeed, by copying, so their callers must bound
 * them.
 */
public final class Peer {
    private static final int NONE = -1;

    private final Engine engine;
    private final ProgressDriver driver;
    private final Meter meter;
    private final int rank;
    private final int lane;
    private final int largestPayload;

    private final LinkWriter writer = new LinkWriter(this);
    private final FrameReceiver receiver;
    private final SendQueues queues = new SendQueues(this);
    private final @Nullable FlowControl[] flows = new FlowControl[Traffic.COUNT];

    /** Null while the address is being looked up. */
    private volatile @Nullable Transport transport;

    private @Nullable Link link;

    /** A bit for each kind of traffic with an acknowledgement to piggyback on the next packet. */
    private int piggybacked;

    private long framesSent;
    private long framesAtInspection;
    private long statusFrames;
    private long workAtInspection;
    private int stillInspections;
    private int pushedInRound = NONE;

    /** Whether the link has refused a claim since the queues were last served. */
    private boolean lacksRoom;

    private boolean dead;

    /** Whether the driver has this peer in its list of those with something to write. */
    boolean listed;

    Peer(Engine engine, int rank, int lane, @Nullable Transport transport) {
        this.engine = engine;
        this.driver = engine.driver();
        this.meter = engine.meter();
        this.rank = rank;
        this.lane = lane;
        this.largestPayload = engine.largestPayload();
        this.transport = transport;
        this.receiver = new FrameReceiver(engine, this);
    }

    /** The peer's rank in the job. */
    public int rank() {
        return rank;
    }

    public int lane() {
        return lane;
    }

    /** Null unless the peer {@link #isLocated}. */
    public @Nullable Transport transport() {
        return transport;
    }

    /** Whether the transport to the peer is known. Needs no lock. */
    public boolean isLocated() {
        return transport != null;
    }

    /** The way to share memory with the peer, if one is known. */
    public @Nullable SharedMemory sharedMemory() {
        Transport known = transport;
        return known == null ? null : known.sharedMemory();
    }

    /** The way to have devices reach the peer's memory, if one is known. */
    public @Nullable RemoteMemory remoteMemory() {
        Transport known = transport;
        return known == null ? null : known.remoteMemory();
    }

    /**
     * Sets the transport once the address is known. The transport may be in the middle of a call, so the link is opened
     * later.
     */
    void locate(Transport known) {
        boolean rung = link instanceof UnresolvedLink unknown && unknown.wasRung();
        transport = known;
        link = null;
        engine.later(() -> {
            if (dead) {
                link().abandon();
            } else if (rung) {
                link().ring();
            }
        });
        pushLater();
    }

    public Link link() {
        if (link == null) {
            Transport known = transport;
            link = known == null ? new UnresolvedLink() : known.link(rank);
        }
        return link;
    }

    public long framesSent() {
        return framesSent;
    }

    /** The number of frames sent, not counting those of {@link #postStatus}. */
    public long workSent() {
        return framesSent - statusFrames;
    }

    /** Whether work was sent in the last two tenths of a second or so. */
    public boolean hasMovedLately() {
        return stillInspections < 2 || workSent() != workAtInspection;
    }

    public boolean isDead() {
        return dead;
    }

    /** Reserves a frame, or gives null if it would have to wait or the peer is dead. */
    public @Nullable FrameWriter begin(Traffic traffic, int type, int words, int payloadBytes) {
        return begin(Frame.id(traffic, type, words), words * Long.BYTES + payloadBytes);
    }

    @Nullable
    FrameWriter begin(int id, int bytes) {
        int traffic = Frame.traffic(id);
        if (dead
                || queues.holdsBack(traffic)
                || (traffic >= Traffic.FIRST_METERED && !flow(traffic).maySend(cost(id, bytes)))
                || (link == null && engine.isClosed())) {
            return null;
        }
        Link way = link();
        long offset = way.claim(bytes);
        if (offset == Link.NO_ROOM) {
            awaitRoom();
            return null;
        }
        return writer.open(id, way.buffer(), offset, bytes);
    }

    /** The credit that a metered frame uses up. A medium one is charged so much more that its cost alone tells it from any other. */
    int cost(int id, int bytes) {
        boolean medium = bytes - Frame.headerBytes(id) > largestPayload;
        return Frame.cost(bytes) + (medium ? Settings.FRAME_OVERHEAD_BYTES : 0);
    }

    /** Reserves a metered frame with a payload above the eager limit, or gives null unless there is room for such a frame now. */
    public @Nullable FrameWriter beginMedium(Traffic traffic, int type, int words, int payloadBytes) {
        return link != null && flow(traffic.code).takesMedium() && link.suitsWhole(words * Long.BYTES + payloadBytes)
                ? begin(traffic, type, words, payloadBytes)
                : null;
    }

    /** Commits the frame that was begun last. */
    void commit(int id, RawMemory memory, long offset, int bytes) {
        int traffic = Frame.traffic(id);
        FlowControl flow = flows[traffic];
        if (flow != null) {
            flow.sent(id, memory, offset, bytes);
        }
        link().commit(id, bytes);
        framesSent++;
        if (meter.watchesTransfers()
                && engine.frames().isMessage(Frame.type(id))
                && (flow == null || !flow.isResending())) {
            meter.sentUnderLock(rank, TransferPath.EAGER, bytes - Frame.headerBytes(id));
        }
    }

    /** Commits the frame that was begun last as the header of a payload that leaves from its own place. */
    void commit(GatheringLink way, int id, Loan payload, long offset, int payloadBytes) {
        way.commit(id, Frame.headerBytes(id), payload, offset, payloadBytes);
        framesSent++;
        way.flush();
        pushLater();
    }

    /** Reserves a frame, in the queue if need be. What is sent to a dead peer is dropped. */
    public FrameWriter force(Traffic traffic, int type, int words, int payloadBytes) {
        int id = Frame.id(traffic, type, words);
        int bytes = words * Long.BYTES + payloadBytes;
        FrameWriter direct = begin(id, bytes);
        return direct != null ? direct : queuedFrames(traffic, bytes).open(id, bytes);
    }

    private QueuedFrames queuedFrames(Traffic traffic, int bytes) {
        if (queues.last(traffic.code) instanceof QueuedFrames last && last.fits(bytes)) {
            return last;
        }
        QueuedFrames queuedFrames = new QueuedFrames(engine, traffic, bytes);
        enqueue(traffic, queuedFrames);
        return queuedFrames;
    }

    /**
     * Claims room to append to a frame that is not metered. That works while it is the last frame and none of it has
     * been sent. The caller fills {@link #packedMemory} at the offset and calls {@link #extend}.
     *
     * @param frameNumber what {@link #framesSent} gave just after that frame was ended
     * @return the offset of the room, or -1
     */
    public long roomToExtend(long frameNumber, int bytes) {
        return frameNumber == framesSent && queues.isEmpty() && link instanceof GatheringLink way
                ? way.claimExtension(bytes, engine.largestPayload())
                : Link.NO_ROOM;
    }

    public RawMemory packedMemory() {
        return link().buffer();
    }

    public void extend(int bytes) {
        ((GatheringLink) link()).commitExtension(bytes);
    }

    /** Sends a control frame that has no payload. */
    public void post(int type, long... header) {
        header(force(Traffic.CONTROL, type, header.length, 0), header).end();
    }

    /** Sends a control frame with a text, cut to the largest payload. */
    public void post(int type, String text, long... header) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int count = Math.min(bytes.length, engine.largestPayload());
        header(force(Traffic.CONTROL, type, header.length, count), header)
                .payload(MemorySegment.ofArray(bytes), 0, count)
                .end();
    }

    /**
     * Sends a control frame that only queries or reports status, which deadlock detection does not count as progress.
     */
    public void postStatus(int type, String text, long... header) {
        if (!engine.isFinishing()) {
            statusFrames++;
            post(type, text, header);
        }
    }

    static FrameWriter header(FrameWriter frame, long[] words) {
        for (long word : words) {
            frame.word(word);
        }
        return frame;
    }

    /** Queues work behind all earlier frames of its kind. It is first tried in the next round of progress. */
    public void enqueue(Traffic traffic, Outgoing work) {
        queues.addLast(traffic.code, work);
        pushLater();
    }

    /** Puts work ahead of all that is queued. */
    void enqueueFirst(int traffic, Outgoing work) {
        queues.addFirst(traffic, work);
        pushLater();
    }

    /** Takes back queued work that has written nothing, and tells whether it was still there. */
    public boolean withdraw(Traffic traffic, Outgoing work) {
        pushLater();
        return queues.remove(traffic.code, work);
    }

    /** Has the next round of progress try the queues and push. */
    public void pushLater() {
        driver.noteOutput(this);
    }

    /** Flushes the committed frames to the transport now. */
    public void push() {
        if (piggybacked != 0) {
            addPiggybacked();
        }
        Link way = link;
        if (way == null) {
            return;
        }
        way.flush();
        if (way.hasUnsent()) {
            pushLater();
        } else if (listed && queues.isEmpty()) {
            driver.noteNoOutput(this);
        }
    }

    /**
     * Pushes, unless this was called already in the current round of progress. So a single frame leaves at once, and
     * the rest of a burst is batched.
     */
    public void pushOrBatch() {
        if (pushedInRound != driver.round()) {
            pushedInRound = driver.round();
            push();
        }
    }

    /** Returns the credit of a metered frame that the receiver is done with. */
    public void release(Traffic traffic, int cost) {
        flow(traffic.code).release(cost);
    }

    /** Whether a frame that is committed now arrives behind all earlier ones of every kind. */
    public boolean hasNothingQueued() {
        for (FlowControl flow : flows) {
            if (flow != null && !flow.isSettled()) {
                return false;
            }
        }
        return queues.isEmpty();
    }

    /** Gives a test of whether a control frame would arrive behind the metered frames that have been committed so far. */
    public BooleanSupplier whetherTaken(Traffic traffic) {
        FlowControl flow = flows[traffic.code];
        return flow == null ? () -> true : flow.whetherTaken();
    }

    /** Whether the handler of the frame with this {@linkplain Frame#serial serial} is still running. */
    public boolean isHandling(long serial) {
        return receiver.isHandling(serial);
    }

    Receiver receiver() {
        return receiver;
    }

    FlowControl flow(int traffic) {
        FlowControl flow = flows[traffic];
        if (flow == null) {
            flow = engine.flowPolicy().open(this, traffic);
            flows[traffic] = flow;
        }
        return flow;
    }

    /** Piggybacks the flow's acknowledgement on the next packet to this peer. */
    void piggyback(int traffic) {
        piggybacked |= 1 << traffic;
    }

    private void addPiggybacked() {
        while (piggybacked != 0) {
            int traffic = Integer.numberOfTrailingZeros(piggybacked);
            piggybacked &= piggybacked - 1;
            flow(traffic).acknowledge();
        }
    }

    /** Writes what the link and the flows admit, and tells whether anything moved. */
    boolean drain() {
        lacksRoom = false;
        boolean moved = false;
        if (!queues.isEmpty()) {
            moved = flush();
            moved |= queues.serve();
        }
        if (piggybacked != 0 && hasUnsent()) {
            addPiggybacked();
        }
        return flush() || moved;
    }

    boolean flush() {
        return link != null && link.flush();
    }

    boolean hasUnsent() {
        return link != null && link.hasUnsent();
    }

    /** Has the queues served again in the next round, for work that waits until the link has sent something. */
    void awaitRoom() {
        lacksRoom = true;
    }

    /**
     * Whether another {@link #drain} could write more. Queues that only wait for credit do not count, because the flow
     * schedules a drain when credit arrives.
     */
    boolean needsDrain(boolean lastMoved) {
        return hasUnsent() || (!queues.isEmpty() && (lastMoved || (lacksRoom && isLocated())));
    }

    /** Whether earlier control frames still wait for the link. */
    public boolean isBackedUp() {
        return queues.has(Traffic.CONTROL.code);
    }

    /** Whether any work waits in a queue, which a frame that is committed now may pass. */
    public boolean hasQueued() {
        return !queues.isEmpty();
    }

    void inspect() {
        if (link != null && link.hasEnded() && !engine.roster().isLost(rank)) {
            // The peer finished before this rank first contacted it, so no LEFT frame will come.
            engine.roster().reportLeft(rank);
        }
        for (FlowControl flow : flows) {
            if (flow != null && !dead) {
                flow.inspect();
            }
        }
        if (link != null && framesSent == framesAtInspection) {
            link.trim();
        }
        framesAtInspection = framesSent;
        stillInspections = workSent() == workAtInspection ? Math.min(stillInspections + 1, 2) : 0;
        workAtInspection = workSent();
    }

    /** Stops all traffic. The queues are dropped in the next round of progress. */
    void markDead() {
        if (dead) {
            return;
        }
        dead = true;
        for (FlowControl flow : flows) {
            if (flow != null) {
                flow.peerDied();
            }
        }
        if (link != null) {
            link.abandon();
        } else {
            // The peer may be alive and connected to us. Open the link and abandon it, so that the peer does not wait
            // for an answer.
            engine.later(() -> link().abandon());
        }
        pushLater();
    }
}
