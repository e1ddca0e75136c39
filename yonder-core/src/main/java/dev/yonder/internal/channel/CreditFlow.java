package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Credit-based flow control: a sender sends only into buffer space that the receiver has promised. Each sender starts
 * with a fixed window. A sender that runs out asks for more, which comes from a pool that all senders share, and a
 * sender that goes quiet is asked to return it.
 *
 * <p>Medium frames have a second flow, with a pool of its own, so they never take room from a frame that has no other way to go. Its
 * window starts empty and stays small. Nothing waits for its credit.
 *
 * <p>The counters are running totals of bytes that wrap around, so only their differences mean anything.
 */
final class CreditFlow implements FlowControl {
    /** Counters start just short of the wrap, so that every job crosses it early. */
    static final int START = Integer.MAX_VALUE - (1 << 12);

    private static final int LIMIT = 0;
    private static final int ASK = 1;
    private static final int RECLAIM = 2;
    private static final int RETURN = 3;

    /** Added to the signals of the flow for medium frames. */
    private static final int OF_MEDIUM = 4;

    private static final int LEAST_MEDIUM_GROWTH = 128 << 10;

    /** Enough for a stream of medium messages to keep a link busy. */
    static final int MOST_MEDIUM_WINDOW = 1 << 20;

    /** The pool for medium frames is this fraction of the other. */
    private static final int MEDIUM_POOL_SHARE = 4;

    /** Credit is piggybacked once this fraction of the window is owed. Less is not worth the bytes of a frame. */
    private static final int PIGGYBACK_SHARE = 8;

    private final Engine engine;
    private final Peer peer;
    private final int traffic;
    private final FlowPool<CreditFlow> pool;
    private final int baseWindow;

    /** A frame that costs more belongs to {@link #medium}. */
    private final int mostCost;

    /** Null in the flow for medium frames itself. */
    private final @Nullable CreditFlow medium;

    // As the sender.
    private int spent = START;
    private int limit;
    private boolean asked;

    // As the receiver.
    private int admitted = START;
    private int released = START;
    private int promised;
    private int window;
    private int admittedAtInspection = START;
    /** The limit that the sender has asked for, while {@code senderBlocked} is set. */
    private int wanted;

    private boolean senderBlocked;
    private boolean inLine;
    private boolean reclaiming;

    private CreditFlow(Engine engine, Peer peer, int traffic, FlowPool<CreditFlow> pool, @Nullable CreditFlow medium) {
        this.engine = engine;
        this.peer = peer;
        this.traffic = traffic;
        this.pool = pool;
        this.medium = medium;
        Settings settings = engine.settings();
        this.mostCost = settings.mediumBytes() > settings.eagerBytes()
                ? settings.eagerBytes() + Settings.FRAME_OVERHEAD_BYTES
                : Integer.MAX_VALUE;
        this.baseWindow = medium == null ? 0 : settings.integer(Setting.FLOW_PEER_BYTES);
        this.window = baseWindow;
        this.limit = START + baseWindow;
        this.promised = limit;
    }

    static Policy policy(Engine engine, Settings settings) {
        int poolBytes = settings.integer(Setting.FLOW_POOL_BYTES);
        List<FlowPool<CreditFlow>> pools = FlowPool.forEachTraffic(poolBytes);
        List<FlowPool<CreditFlow>> mediumPools = FlowPool.forEachTraffic(poolBytes / MEDIUM_POOL_SHARE);
        return (peer, traffic) -> new CreditFlow(
                engine,
                peer,
                traffic,
                pools.get(traffic),
                new CreditFlow(engine, peer, traffic, mediumPools.get(traffic), null));
    }

    private boolean isForMedium() {
        return medium == null;
    }

    private CreditFlow flowFor(int cost) {
        return cost <= mostCost || medium == null ? this : medium;
    }

    @Override
    public boolean takesMedium() {
        return true;
    }

    @Override
    public boolean maySend(int cost) {
        CreditFlow flow = flowFor(cost);
        if (flow.credit() >= cost) {
            return true;
        }
        flow.ask(cost);
        return false;
    }

    private void ask(int cost) {
        if (asked) {
            return;
        }
        asked = true;
        signal(ASK, spent + cost);
        // A medium frame goes as an offer instead, which takes the signal along.
        if (!isForMedium()) {
            engine.meter().stalled(peer.rank());
            peer.flush();
        }
    }

    @Override
    public void sent(int id, RawMemory memory, long offset, int bytes) {
        int cost = peer.cost(id, bytes);
        flowFor(cost).spent += cost;
    }

    private int credit() {
        return limit - spent;
    }

    @Override
    public boolean isSettled() {
        return true;
    }

    @Override
    public boolean admit(Frame frame) {
        CreditFlow flow = flowFor(frame.cost());
        flow.admitted += frame.cost();
        if (flow.promised - flow.admitted < 0) {
            throw frame.malformed("was sent without credit");
        }
        return true;
    }

    @Override
    public void release(int cost) {
        flowFor(cost).free(cost);
    }

    private void free(int cost) {
        released += cost;
        int owed = released + window - promised;
        if (owed >= window / PIGGYBACK_SHARE || senderBlocked || peer.isDead()) {
            returnCredit(owed);
        }
    }

    private void returnCredit(int owed) {
        if (peer.isDead()) {
            peerDied();
        } else if (senderBlocked ? released + window - wanted >= 0 : owed >= window / 2) {
            promise();
        } else {
            peer.piggyback(traffic);
        }
    }

    @Override
    public void acknowledge() {
        promise();
        if (medium != null) {
            medium.promise();
        }
    }

    private void promise() {
        if (released + window - promised > 0) {
            promised = released + window;
            senderBlocked = false;
            signal(LIMIT, promised);
        }
    }

    @Override
    public void signalled(int signal, int value, Frame frame) {
        if (signal >= OF_MEDIUM && medium != null) {
            medium.signalled(signal - OF_MEDIUM, value, frame);
            return;
        }
        switch (signal) {
            case LIMIT -> {
                limit = value;
                asked = false;
                peer.pushLater();
            }
            case ASK -> {
                // If a LIMIT is already on its way, send no other. The sender asks again if that one is not enough.
                wanted = value;
                senderBlocked = value - promised > 0;
                grant();
            }
            case RECLAIM -> {
                int spare = Math.clamp(value, 0, credit());
                spent += spare;
                signal(RETURN, spare);
            }
            case RETURN -> takeBack(value, frame);
            default -> throw frame.malformed("has the unknown signal " + signal);
        }
    }

    private void grant() {
        int growth =
                isForMedium() ? Math.min(Math.max(window, LEAST_MEDIUM_GROWTH), MOST_MEDIUM_WINDOW - window) : window;
        int more = (int) Math.min(growth, pool.free);
        pool.free -= more;
        window += more;
        promise();
        // A medium window may be unable to grow, so its sender would never leave the line. It is tried at each
        // inspection.
        if (senderBlocked && !inLine && !isForMedium()) {
            inLine = true;
            pool.line.addLast(this);
        }
    }

    private void takeBack(int bytes, Frame frame) {
        if (bytes < 0 || promised - admitted < bytes) {
            throw frame.malformed("returns " + bytes + " bytes of credit that it never had");
        }
        reclaiming = false;
        admitted += bytes;
        released += bytes;
        shrink(bytes);
        promise();
    }

    private void shrink(int bytes) {
        int freed = Math.clamp(bytes, 0, window - baseWindow);
        window -= freed;
        pool.free += freed;
        while (pool.free > 0 && !pool.line.isEmpty()) {
            CreditFlow next = pool.line.removeFirst();
            next.inLine = false;
            if (next.senderBlocked) {
                next.grant();
            }
        }
    }

    @Override
    public void inspect() {
        if (medium != null) {
            medium.inspect();
        }
        if (isForMedium() && senderBlocked) {
            grant();
        }
        boolean quiet = admitted - admittedAtInspection < window / 4 && !senderBlocked;
        admittedAtInspection = admitted;
        if (quiet && window > baseWindow) {
            shrink(released + window - promised);
            int spare = Math.min(window - baseWindow, promised - admitted);
            if (spare > 0 && !reclaiming) {
                reclaiming = true;
                signal(RECLAIM, spare);
            }
        }
    }

    @Override
    public void peerDied() {
        if (medium != null) {
            medium.peerDied();
        }
        senderBlocked = false;
        shrink(window - (admitted - released));
    }

    /** The room that the sender has been given, for tests. */
    int window() {
        return window;
    }

    /** The same for medium frames. */
    int mediumWindow() {
        return flowFor(Integer.MAX_VALUE).window;
    }

    private void signal(int signal, int value) {
        FlowControl.signal(peer, traffic, isForMedium() ? OF_MEDIUM + signal : signal, value);
    }
}
