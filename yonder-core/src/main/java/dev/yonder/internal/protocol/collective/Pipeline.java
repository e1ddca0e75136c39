package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.message.Rendezvous;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a team's schedules one after the other, and keeps the parcels that come before their receives. Since every rank does
 * so, a sender's parcels arrive in the order in which they are needed. Guarded by the engine lock.
 */
final class Pipeline {
    final Engine engine;
    final Rendezvous rendezvous;
    final Members members;
    final Sequence sequence;

    private final ArrayDeque<Execution> line = new ArrayDeque<>(1);
    private final Map<Integer, ArrayDeque<Parcel>> early = new HashMap<>();

    Pipeline(Engine engine, Rendezvous rendezvous, Members members, Sequence sequence) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.members = members;
        this.sequence = sequence;
    }

    /** Takes a call that has entered the sequence. */
    void add(Execution execution) {
        line.addLast(execution);
        execution.whenOver(() -> {
            line.remove(execution);
            Execution next = line.peekFirst();
            if (next != null) {
                engine.later(next::begin);
            }
        });
        if (line.size() == 1) {
            execution.begin();
        }
    }

    void arrive(Parcel parcel) {
        if (!sequence.agrees(parcel.source(), parcel.number(), parcel.signature(), parcel.extent())) {
            return;
        }
        Execution first = line.peekFirst();
        if (first == null || !first.offer(parcel)) {
            early.computeIfAbsent(parcel.source(), _ -> new ArrayDeque<>(2)).addLast(parcel.kept());
        }
    }

    @Nullable
    Parcel takeEarly(int source) {
        return takeFirst(early, source);
    }

    /** Takes the head of a rank's queue, and drops a queue that is then empty. */
    static <T> @Nullable T takeFirst(Map<Integer, ArrayDeque<T>> queues, int rank) {
        ArrayDeque<T> queue = queues.get(rank);
        if (queue == null) {
            return null;
        }
        if (queue.size() == 1) {
            queues.remove(rank);
        }
        return queue.removeFirst();
    }
}
