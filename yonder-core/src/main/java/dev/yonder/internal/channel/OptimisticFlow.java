package dev.yonder.internal.channel;

import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Optimistic flow control: the receiver promises nothing, and all senders share its pool. A sender keeps a copy of each
 * frame until it hears that it was taken.
 *
 * <p>When the pool is full, the receiver answers REFUSED and drops that sender's later frames too. The sender stops and
 * sends DRAINED after its last frame, which ends the epoch. Once there is room the receiver sends RESUME, and the
 * sender retransmits the dropped frames in order.
 */
final class OptimisticFlow implements FlowControl, Outgoing {
    private static final int TAKEN = 0;
    private static final int REFUSED = 1;
    private static final int DRAINED = 2;
    private static final int RESUME = 3;

    private final Engine engine;
    private final Peer peer;
    private final int traffic;
    private final FlowPool<OptimisticFlow> pool;
    private final int mostUnacknowledged;
    private final int largestCost;

    // As the sender.
    private final ArrayDeque<Copy> unacknowledged = new ArrayDeque<>();
    private final ArrayDeque<Copy> refused = new ArrayDeque<>();
    private int unacknowledgedCost;
    private int acknowledged = CreditFlow.START;
    private int sendEpoch;
    private boolean stopped;
    private boolean resending;
    private boolean stalled;

    // As the receiver.
    private int taken = CreditFlow.START;
    private int owedCost;
    private int held;
    private int receiveEpoch;
    private boolean refusing;
    private boolean inLine;

    private OptimisticFlow(Engine engine, Peer peer, int traffic, FlowPool<OptimisticFlow> pool) {
        this.engine = engine;
        this.peer = peer;
        this.traffic = traffic;
        this.pool = pool;
        this.mostUnacknowledged = engine.settings().integer(Setting.FLOW_PEER_BYTES);
        this.largestCost = engine.settings().eagerBytes() + Settings.FRAME_OVERHEAD_BYTES;
    }

    static Policy policy(Engine engine, Settings settings) {
        List<FlowPool<OptimisticFlow>> pools = FlowPool.forEachTraffic(settings.integer(Setting.FLOW_POOL_BYTES));
        return (peer, traffic) -> new OptimisticFlow(engine, peer, traffic, pools.get(traffic));
    }

    @Override
    public boolean maySend(int cost) {
        boolean may = !stopped && unacknowledgedCost + cost <= mostUnacknowledged;
        if (!may && !stalled) {
            engine.meter().stalled(peer.rank());
        }
        stalled = !may;
        return may;
    }

    @Override
    public boolean isResending() {
        return resending;
    }

    @Override
    public void sent(int id, RawMemory memory, long offset, int bytes) {
        MemorySegment copy = MemorySegment.ofArray(new byte[bytes]);
        memory.copyTo(offset, copy, 0, bytes);
        unacknowledged.addLast(new Copy(id, bytes, copy));
        unacknowledgedCost += Frame.cost(bytes);
    }

    @Override
    public boolean isSettled() {
        return unacknowledged.isEmpty() && refused.isEmpty();
    }

    @Override
    public BooleanSupplier whetherTaken() {
        int goal = acknowledged + unacknowledged.size() + refused.size();
        return () -> acknowledged - goal >= 0;
    }

    /** Sends the refused frames again, from the head of the peer's queue. */
    @Override
    public boolean writeTo(Peer to) {
        for (Copy next = refused.peekFirst(); next != null; next = refused.peekFirst()) {
            FrameWriter copy = to.begin(next.id, next.bytes);
            if (copy == null) {
                return false;
            }
            copy.payload(next.content, 0, next.bytes).end();
            refused.removeFirst();
        }
        resending = false;
        return true;
    }

    @Override
    public boolean admit(Frame frame) {
        if (refusing) {
            return false;
        }
        int cost = frame.cost();
        // Each sender may always have one largest frame buffered here. Otherwise other senders could fill the pool and
        // keep out the very message that this rank waits for.
        if (cost > pool.free && held + cost > largestCost) {
            refusing = true;
            owedCost = 0;
            signal(REFUSED, taken);
            return false;
        }
        pool.free -= cost;
        held += cost;
        taken++;
        owedCost += cost;
        if (owedCost >= mostUnacknowledged / 2) {
            acknowledge();
        } else if (owedCost >= mostUnacknowledged / 8) {
            peer.piggyback(traffic);
        }
        return true;
    }

    @Override
    public void release(int cost) {
        pool.free += cost;
        held -= cost;
        if (pool.free >= pool.bytes / 4) {
            while (!pool.line.isEmpty()) {
                pool.line.getFirst().resume();
            }
        } else if (inLine && held == 0) {
            resume();
        }
    }

    private void resume() {
        pool.line.remove(this);
        inLine = false;
        refusing = false;
        signal(RESUME, receiveEpoch);
    }

    @Override
    public void acknowledge() {
        if (owedCost > 0) {
            owedCost = 0;
            signal(TAKEN, taken);
        }
    }

    @Override
    public void signalled(int signal, int value, Frame frame) {
        switch (signal) {
            case TAKEN -> forget(value, frame);
            case REFUSED -> {
                forget(value, frame);
                stop();
            }
            case DRAINED -> {
                checkEpoch(refusing && !inLine && value == ++receiveEpoch, frame);
                inLine = true;
                pool.line.addLast(this);
                release(0);
            }
            case RESUME -> {
                checkEpoch(stopped && value == sendEpoch, frame);
                stopped = false;
            }
            default -> throw frame.malformed("has the unknown signal " + signal);
        }
        peer.pushLater();
    }

    private static void checkEpoch(boolean inStep, Frame frame) {
        if (!inStep) {
            throw frame.malformed("belongs to another epoch");
        }
    }

    private void forget(int count, Frame frame) {
        if (Integer.compareUnsigned(count - acknowledged, unacknowledged.size()) > 0) {
            throw frame.malformed("acknowledges frames that were never sent");
        }
        for (; acknowledged != count; acknowledged++) {
            unacknowledgedCost -= Frame.cost(unacknowledged.removeFirst().bytes);
        }
    }

    private void stop() {
        stopped = true;
        engine.meter().recovered(peer.rank());
        while (!unacknowledged.isEmpty()) {
            refused.addFirst(unacknowledged.removeLast());
        }
        unacknowledgedCost = 0;
        if (!resending) {
            resending = true;
            peer.enqueueFirst(traffic, this);
        }
        signal(DRAINED, ++sendEpoch);
    }

    @Override
    public void inspect() {
        acknowledge();
        if (inLine && pool.free >= largestCost) {
            resume();
        }
    }

    @Override
    public void peerDied() {
        unacknowledged.clear();
        refused.clear();
    }

    /** How often this sender was refused, for tests. */
    int epoch() {
        return sendEpoch;
    }

    private void signal(int signal, int value) {
        FlowControl.signal(peer, traffic, signal, value);
    }

    private record Copy(int id, int bytes, MemorySegment content) {}
}
