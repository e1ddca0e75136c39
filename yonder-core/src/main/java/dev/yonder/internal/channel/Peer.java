package dev.yonder.internal.channel;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The frames to and from one rank on one lane. Guarded by the engine lock; nothing here waits.
 *
 * <p>There are three ways to send. {@link #begin} packs a frame if there is room now. {@link #enqueue} lets work wait for
 * room with no copy. {@link #force} and {@link #post} always succeed, by copying, so their callers must bound them.
 */
public final class Peer {
    /** Between the ranks of a host a write is cheap, and small batches let the receiver work beside the sender. */
    private static final int SHARED_MEMORY_BATCH_BYTES = 2 << 10;

    private static final int NETWORK_BATCH_BYTES = 1 << 16;
    private static final int NONE = -1;

    private final Engine engine;
    private final Driver driver;
    private final int rank;
    private final int lane;
    private final Transport transport;
    private final int batchBytes;
    private final int longestExtended;
    private final boolean mayHaveShortcut;
    private final Outbox outbox;
    private final FrameReader reader;
    private final @Nullable Flow[] flows = new Flow[Traffic.COUNT];

    @SuppressWarnings({"unchecked", "rawtypes"})
    private final @Nullable ArrayDeque<Outgoing>[] queues = new ArrayDeque[Traffic.COUNT];

    private @Nullable Link link;
    private @Nullable Shortcut shortcut;
    /** A bit for each kind of traffic whose queue holds something that new frames must not pass. */
    private int queued;
    /** A bit for each kind of traffic whose flow has something to say on the next packet. */
    private int riding;
    /** The kind of traffic whose queue's head is writing. */
    private int writing = NONE;

    private int firstServed;
    private long framesPacked;
    private long framesAtInspection;
    private int pushedInRound = NONE;
    private boolean dead;

    /** Whether the engine has this peer in its list of those with something to write. */
    boolean listed;

    Peer(Engine engine, int rank, int lane, Transport transport) {
        this.engine = engine;
        this.driver = engine.driver();
        this.rank = rank;
        this.lane = lane;
        this.transport = transport;
        this.batchBytes = transport.sharedMemory() != null ? SHARED_MEMORY_BATCH_BYTES : NETWORK_BATCH_BYTES;
        this.longestExtended = Math.min(batchBytes, engine.largestPayload());
        this.mayHaveShortcut = Shortcut.isPossible(engine, transport);
        this.outbox = new Outbox(engine, this);
        this.reader = new FrameReader(engine, this);
    }

    /** The peer's rank in the job. */
    public int rank() {
        return rank;
    }

    public int lane() {
        return lane;
    }

    public Transport transport() {
        return transport;
    }

    public Link link() {
        if (link == null) {
            link = transport.link(rank);
        }
        return link;
    }

    public long framesSent() {
        return framesPacked;
    }

    public boolean isDead() {
        return dead;
    }

    /** The short way for lone frames, if there is one yet. With no lock, it is a hint. */
    public @Nullable Shortcut shortcut() {
        return shortcut;
    }

    /** Whether a frame that is written to the link now passes none. */
    boolean isClear() {
        return queued == 0 && outbox.isEmpty();
    }

    void sentInPlace() {
        framesPacked++;
        pushedInRound = engine.rounds().round();
        if (riding != 0) {
            push();
        }
    }

    /** Reserves a frame, or gives null if it would have to wait or the peer is dead. */
    public @Nullable FrameWriter begin(Traffic traffic, int type, int words, int payloadBytes) {
        long prefix = Frame.prefix(traffic, type, words, payloadBytes);
        return begin(prefix, Frame.bytes(prefix));
    }

    @Nullable
    FrameWriter begin(long prefix, int packedBytes) {
        int traffic = Frame.traffic(prefix);
        if (((queued >> traffic & 1) != 0 && writing != traffic) || dead) {
            return null;
        }
        if (traffic >= Traffic.FIRST_METERED && !flow(traffic).maySend(Frame.cost(prefix))) {
            return null;
        }
        if (!outbox.makeRoom(packedBytes)) {
            return null;
        }
        outbox.open(prefix);
        return outbox;
    }

    /** Reserves a frame, in the queue if need be. What is sent to a dead peer is dropped. */
    public FrameWriter force(Traffic traffic, int type, int words, int payloadBytes) {
        long prefix = Frame.prefix(traffic, type, words, payloadBytes);
        FrameWriter direct = begin(prefix, Frame.bytes(prefix));
        if (direct != null) {
            return direct;
        }
        Spill spill =
                queue(traffic.code).peekLast() instanceof Spill last && last.fits(Frame.bytes(prefix)) ? last : null;
        if (spill == null) {
            spill = new Spill(engine, traffic, Frame.bytes(prefix));
            enqueue(traffic, spill);
        }
        spill.open(prefix);
        return spill;
    }

    /**
     * Finds room to lengthen a frame whose flow does not mind, which works while it is the last and has not begun to
     * leave. The caller fills {@link #packedMemory} there and calls {@link #extend}.
     *
     * @param frameNumber what {@link #framesSent} gave just after that frame was ended
     * @return the offset of the room, or -1
     */
    public long roomToExtend(long frameNumber, int bytes) {
        return frameNumber == framesPacked && queued == 0 ? outbox.roomToExtend(bytes, longestExtended) : -1;
    }

    int repeatsThatFit(int bytes) {
        return outbox.repeatsThatFit(bytes, longestExtended);
    }

    public MemorySegment packedMemory() {
        return outbox.memory();
    }

    public void extend(int bytes) {
        outbox.extend(bytes);
    }

    /** Sends a control frame that has no payload. */
    public void post(int type, long... header) {
        post(type, "", header);
    }

    /** Sends a control frame with a text, cut to the largest payload. */
    public void post(int type, String text, long... header) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int count = Math.min(bytes.length, engine.largestPayload());
        FrameWriter frame = force(Traffic.CONTROL, type, header.length, count);
        for (long word : header) {
            frame.word(word);
        }
        frame.payload(MemorySegment.ofArray(bytes), 0, count).end();
    }

    /** Queues work behind all earlier frames of its kind. It is first tried in the next round of progress. */
    public void enqueue(Traffic traffic, Outgoing work) {
        queue(traffic.code).addLast(work);
        queued |= 1 << traffic.code;
        driver.noteOutput(this);
    }

    /** Takes back queued work that has written nothing, and tells whether it was still there. */
    public boolean withdraw(Traffic traffic, Outgoing work) {
        driver.noteOutput(this);
        return queue(traffic.code).remove(work);
    }

    /** Has the queues tried again, because what held up their work has changed. */
    public void retryQueued() {
        driver.noteOutput(this);
    }

    /** Must precede the recall of a loan that a {@link BulkSend} to this peer may be in the middle of. */
    public void detach(Loan source) {
        outbox.detach(source);
    }

    /** Writes the packed frames now. */
    public void push() {
        if (riding != 0) {
            addRiders();
        }
        outbox.flush();
        if (queued == 0 && outbox.isEmpty()) {
            driver.noteNoOutput(this);
        }
        if (mayHaveShortcut && shortcut == null) {
            shortcut = link == null ? null : Shortcut.open(engine, this, link);
        }
    }

    /** Writes now if this is the first such call since the rank last made progress; a burst is packed instead. */
    public void pushUnlessBurst() {
        if (!isInBurst()) {
            pushedInRound = engine.rounds().round();
            push();
        }
    }

    /** Whether {@link #pushUnlessBurst} would leave a frame packed. */
    public boolean isInBurst() {
        return pushedInRound == engine.rounds().round();
    }

    /** Gives back the room of a metered frame that is no longer kept. */
    public void release(Traffic traffic, int cost) {
        flow(traffic.code).release(cost);
    }

    /** Whether a frame that is packed now arrives behind all earlier ones of every kind. */
    boolean hasNothingQueued() {
        for (Flow flow : flows) {
            if (flow != null && !flow.isSettled()) {
                return false;
            }
        }
        return queued == 0;
    }

    FrameReader reader() {
        return reader;
    }

    Outbox outbox() {
        return outbox;
    }

    Flow flow(int traffic) {
        Flow flow = flows[traffic];
        if (flow == null) {
            flow = engine.flowPolicy().open(this, traffic);
            flows[traffic] = flow;
        }
        return flow;
    }

    /** Has the flow's acknowledgement go with the next packet. */
    void ride(int traffic) {
        riding |= 1 << traffic;
    }

    /** Puts work ahead of all that is queued. */
    void enqueueFirst(int traffic, Outgoing work) {
        queue(traffic).addFirst(work);
        queued |= 1 << traffic;
        driver.noteOutput(this);
    }

    void packed(long prefix, MemorySegment memory, long offset) {
        framesPacked++;
        if (engine.meter().watchesTransfers()) {
            count(prefix);
        }
        if (Frame.traffic(prefix) >= Traffic.FIRST_METERED) {
            flow(Frame.traffic(prefix)).sent(prefix, memory, offset);
        }
        driver.noteOutput(this);
        if (outbox.packedBytes() >= batchBytes) {
            outbox.flush();
        }
    }

    private void count(long prefix) {
        Flow flow = flows[Frame.traffic(prefix)];
        if (engine.frames().isMessage(Frame.type(prefix)) && (flow == null || !flow.isResending())) {
            engine.meter().sent(rank, TransferPath.EAGER, Frame.payloadBytes(prefix));
        }
    }

    /** Writes what the link and the flows admit, and tells whether anything moved. */
    boolean drain() {
        long before = framesPacked;
        boolean moved = false;
        if (queued != 0) {
            moved = outbox.flush();
            boolean hadBytes = !outbox.isEmpty();
            moved |= serve(Traffic.CONTROL.code);
            // The kinds take turns at going first, or one with endless work would keep the link to itself.
            for (int i = 0; i < Traffic.COUNT && queued != 0; i++) {
                moved |= serve((firstServed + i) % Traffic.COUNT);
            }
            // A flow that asks for credit flushes too, which may have made room for a queue that was served before it.
            moved |= hadBytes && outbox.isEmpty();
            if (framesPacked != before) {
                firstServed = (firstServed + 1) % Traffic.COUNT;
            }
        }
        if (riding != 0 && !outbox.isEmpty()) {
            addRiders();
        }
        return outbox.flush() || moved || framesPacked != before;
    }

    private boolean serve(int traffic) {
        if ((queued >> traffic & 1) == 0) {
            return false;
        }
        ArrayDeque<Outgoing> queue = queue(traffic);
        boolean finishedAny = false;
        for (Outgoing head = queue.peekFirst(); head != null; head = queue.peekFirst()) {
            writing = traffic;
            boolean finished = dead || head.writeTo(this);
            writing = NONE;
            if (!finished) {
                return finishedAny;
            }
            queue.removeFirst();
            finishedAny = true;
            if (queue.isEmpty()) {
                queued &= ~(1 << traffic);
            }
            if (dead) {
                head.dropped(this);
            } else {
                head.written();
            }
        }
        queued &= ~(1 << traffic);
        return finishedAny;
    }

    private void addRiders() {
        while (riding != 0) {
            int traffic = Integer.numberOfTrailingZeros(riding);
            riding &= riding - 1;
            flow(traffic).acknowledge();
        }
    }

    /** Whether earlier control frames still wait for the link. */
    public boolean isBackedUp() {
        return (queued >> Traffic.CONTROL.code & 1) != 0;
    }

    /** Whether any work waits in a queue, which a frame that is packed now may pass. */
    public boolean hasQueued() {
        return queued != 0;
    }

    boolean hasBytesToWrite() {
        return !outbox.isEmpty();
    }

    void inspect() {
        if (link != null && link.hasEnded() && !engine.roster().isLost(rank)) {
            // This rank turned up too late to be told.
            engine.roster().reportLeft(rank);
        }
        for (Flow flow : flows) {
            if (flow != null && !dead) {
                flow.inspect();
            }
        }
        if (framesPacked == framesAtInspection && outbox.isEmpty()) {
            outbox.clear();
        }
        framesAtInspection = framesPacked;
    }

    /** Stops all traffic. The queues are dropped in the next round of progress. */
    void bury() {
        if (dead) {
            return;
        }
        dead = true;
        outbox.clear();
        for (Flow flow : flows) {
            if (flow != null) {
                flow.peerDied();
            }
        }
        if (link != null) {
            link.abandon();
        } else {
            // It may live and have connected, and then must not wait for an answer.
            engine.later(() -> link().abandon());
        }
        driver.noteOutput(this);
    }

    private ArrayDeque<Outgoing> queue(int traffic) {
        ArrayDeque<Outgoing> queue = queues[traffic];
        if (queue == null) {
            queue = new ArrayDeque<>();
            queues[traffic] = queue;
        }
        return queue;
    }
}
