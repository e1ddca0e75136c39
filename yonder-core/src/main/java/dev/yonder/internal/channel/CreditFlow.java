package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.List;

/**
 * Credit-based flow control: a sender sends only into buffer space that the receiver has promised. Each sender starts
 * with a fixed window. A sender that runs out asks for more, which comes from a pool that all senders share, and a
 * sender that goes quiet is asked to return it.
 *
 * <p>Medium frames only use room that is to spare, so they keep no other frame out. They take at most {@link #MEDIUM_ROOM} of a
 * window, and leave credit for an eager frame. A window grows for them only while most of the pool is free.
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
    private static final int WISH = 4;

    /** Enough for a stream of medium messages to keep a link busy. */
    static final int MEDIUM_ROOM = 512 << 10;

    /** Wishes are granted out of this fraction of the pool. */
    private static final int WISH_SHARE = 4;

    /** Credit is piggybacked once this fraction of the window is owed. Less is not worth the bytes of a frame. */
    private static final int PIGGYBACK_SHARE = 8;

    private final Engine engine;
    private final Peer peer;
    private final int traffic;
    private final FlowPool<CreditFlow> pool;
    private final int baseWindow;
    private final int eagerCost;

    // As the sender.
    private int spent = START;
    private int limit;
    private boolean asked;
    private boolean wished;

    /** What the receiver had released when it last set the limit. */
    private int knownReleased = START;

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

    private CreditFlow(Engine engine, Peer peer, int traffic, FlowPool<CreditFlow> pool) {
        this.engine = engine;
        this.peer = peer;
        this.traffic = traffic;
        this.pool = pool;
        this.baseWindow = engine.settings().integer(Setting.FLOW_PEER_BYTES);
        this.eagerCost = engine.settings().eagerBytes() + Settings.FRAME_OVERHEAD_BYTES;
        this.window = baseWindow;
        this.limit = START + baseWindow;
        this.promised = limit;
    }

    static Policy policy(Engine engine, Settings settings) {
        List<FlowPool<CreditFlow>> pools = FlowPool.forEachTraffic(settings);
        return (peer, traffic) -> new CreditFlow(engine, peer, traffic, pools.get(traffic));
    }

    @Override
    public boolean maySend(int cost) {
        if (credit() >= cost) {
            return true;
        }
        if (!asked) {
            asked = true;
            engine.meter().stalled(peer.rank());
            signal(ASK, spent + cost);
            peer.flush();
        }
        return false;
    }

    @Override
    public boolean canSpare(int cost) {
        boolean enough = spent + cost - knownReleased <= MEDIUM_ROOM && credit() >= cost + eagerCost;
        if (!enough && !wished) {
            wished = true;
            signal(WISH, 0);
        }
        return enough;
    }

    @Override
    public void sent(int id, RawMemory memory, long offset, int bytes) {
        spent += Frame.cost(bytes);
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
        admitted += frame.cost();
        if (promised - admitted < 0) {
            throw frame.malformed("was sent without credit");
        }
        return true;
    }

    @Override
    public void release(int cost) {
        released += cost;
        int owed = released + window - promised;
        if (owed >= creditPeriod() / PIGGYBACK_SHARE || senderBlocked) {
            returnCredit(owed);
        }
    }

    /** However large the window, the sender must hear of releases before it takes the room for medium frames to be full. */
    private int creditPeriod() {
        return Math.min(window, MEDIUM_ROOM);
    }

    private void returnCredit(int owed) {
        if (peer.isDead()) {
            peerDied();
        } else if (senderBlocked ? released + window - wanted >= 0 : owed >= creditPeriod() / 2) {
            acknowledge();
        } else {
            peer.piggyback(traffic);
        }
    }

    @Override
    public void acknowledge() {
        if (released + window - promised > 0) {
            promised = released + window;
            senderBlocked = false;
            FlowControl.signal(peer, traffic, LIMIT, Frame.pair(released, promised));
        }
    }

    @Override
    public void signalled(int signal, int value, Frame frame) {
        switch (signal) {
            case LIMIT -> {
                limit = value;
                knownReleased = Frame.high(frame.word(1));
                asked = false;
                wished = false;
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
            case WISH -> grantWish();
            default -> throw frame.malformed("has the unknown signal " + signal);
        }
    }

    private void grant() {
        int more = (int) Math.min(window, pool.free);
        pool.free -= more;
        window += more;
        acknowledge();
        if (senderBlocked && !inLine) {
            inLine = true;
            pool.line.addLast(this);
        }
    }

    private void grantWish() {
        int more = MEDIUM_ROOM + eagerCost - window;
        if (more > 0 && pool.free - more >= pool.bytes - pool.bytes / WISH_SHARE) {
            pool.free -= more;
            window += more;
        }
        acknowledge();
    }

    private void takeBack(int bytes, Frame frame) {
        if (bytes < 0 || promised - admitted < bytes) {
            throw frame.malformed("returns " + bytes + " bytes of credit that it never had");
        }
        reclaiming = false;
        admitted += bytes;
        released += bytes;
        shrink(bytes);
        acknowledge();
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
        senderBlocked = false;
        shrink(window - (admitted - released));
    }

    /** The room that the sender has been given, for tests. */
    int window() {
        return window;
    }

    private void signal(int signal, int value) {
        FlowControl.signal(peer, traffic, signal, value);
    }
}
