package dev.yonder.internal.protocol.active;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.active.HeldMessages.Hold;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Slows down the senders whose messages make handlers send into a long {@link HandlerBacklog}. Such a sender's next
 * message is not handled until the forwarded one has left, so the sender runs out of credit.
 *
 * <p>Ranks that hold each other's messages in a cycle would deadlock. So each hold sends a PROBE to the ranks that it
 * waits for, and a rank that holds the probe's sender forwards it. If a probe returns to its origin, a RING frame
 * follows the same route and releases every hold on it. Those senders are not held again until the backlog is short.
 * Every hold is released, because otherwise the whole cycle's load would pile up at one rank.
 */
final class ForwardingBackpressure implements FrameTable.Handler {
    private static final int PROBE = FrameTable.MESSAGE + 15;
    private static final int RING = FrameTable.MESSAGE + 16;

    private final Engine engine;
    private final HandlerBacklog backlog;

    /** For each sender, the ranks that its last message was forwarded to. Only the handler thread uses this. */
    private final Map<Integer, Map<Integer, Completion.@Nullable Plain>> forwarded = new HashMap<>();

    // Guarded by the engine lock.
    private final Map<Integer, Gate> gates = new HashMap<>();
    private final BitSet inRings = new BitSet();
    private int lastGate;

    ForwardingBackpressure(Engine engine, HandlerBacklog backlog) {
        this.engine = engine;
        this.backlog = backlog;
        engine.frames().register(PROBE, this);
        engine.frames().register(RING, this);
    }

    /**
     * Notes that the handler of a sender's message has added to the backlog. On the handler thread, under the engine lock.
     *
     * @param departure ends when the message has left; null if that is when all that is queued for the target has
     */
    void note(int sender, int target, Completion.@Nullable Plain departure) {
        if (!backlog.slowsSenders()) {
            inRings.clear();
        } else if (!inRings.get(sender)) {
            forwarded.computeIfAbsent(sender, _ -> new HashMap<>()).put(target, departure);
        }
    }

    /** What a sender's next message has to wait for, if anything. On the handler thread. */
    @Nullable
    Hold holdFor(Peer sender) {
        return forwarded.isEmpty() ? null : hold(sender.rank());
    }

    boolean holdsAny() {
        return !gates.isEmpty();
    }

    private @Nullable Hold hold(int sender) {
        Map<Integer, Completion.@Nullable Plain> targets = forwarded.remove(sender);
        return targets == null
                ? null
                : engine.<@Nullable Hold>locked(() -> backlog.slowsSenders() ? close(sender, targets) : null);
    }

    private @Nullable Hold close(int sender, Map<Integer, Completion.@Nullable Plain> targets) {
        Gate gate = new Gate(Frame.pair(engine.rank(), ++lastGate));
        for (Map.Entry<Integer, Completion.@Nullable Plain> entry : targets.entrySet()) {
            Completion.Plain departure = entry.getValue();
            Peer target = engine.peer(entry.getKey());
            gate.await(
                    target.rank(),
                    departure != null ? departure : new QueuedSend(engine, target, Traffic.HANDLER).enqueue());
        }
        if (gate.targets.isEmpty()) {
            return null;
        }
        gates.put(sender, gate);
        gate.whenOver(() -> gates.remove(sender));
        gate.pass(gate.name);
        return new Hold(gate, null);
    }

    @Override
    public void handle(Frame probe) {
        Gate gate = gates.get(probe.source());
        long name = probe.word(0);
        if (gate == null) {
            return;
        }
        if (probe.type() == PROBE && gate.name != name) {
            gate.pass(name);
        } else if (gate.passed.contains(name)) {
            gate.targets.stream().forEach(target -> engine.peer(target).post(RING, name));
            inRings.set(probe.source());
            gate.succeed();
        }
    }

    /** Keeps one sender's messages back until what they caused has left for every target. */
    private final class Gate extends Completion.Plain {
        final long name;
        final BitSet targets = new BitSet();
        final Set<Long> passed = new HashSet<>();

        Gate(long name) {
            this.name = name;
        }

        void await(int target, Completion<?> departure) {
            if (!departure.isOver()) {
                targets.set(target);
                departure.whenOver(() -> {
                    targets.clear(target);
                    if (targets.isEmpty()) {
                        succeed();
                    }
                });
            }
        }

        void pass(long probe) {
            if (passed.add(probe)) {
                targets.stream().forEach(target -> engine.peer(target).post(PROBE, probe));
            }
        }

        @Override
        public String describe() {
            return "rank " + targets.nextSetBit(0) + " to take what its handlers sent";
        }
    }
}
