package dev.yonder.internal.channel;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The work that waits for room to one peer, in one queue for each kind of traffic. Guarded by the engine lock. */
final class SendQueues {
    private final Peer peer;

    @SuppressWarnings({"unchecked", "rawtypes"})
    private final @Nullable ArrayDeque<Outgoing>[] queues = new ArrayDeque[Traffic.COUNT];

    /** A bit for each kind of traffic whose queue holds something that new frames must not pass. */
    private int queued;

    /** The bit of the queue whose head is writing now. That entry's own frames must not be held back by it. */
    private int writing;

    private int firstServed;

    SendQueues(Peer peer) {
        this.peer = peer;
    }

    boolean isEmpty() {
        return queued == 0;
    }

    boolean has(int traffic) {
        return (queued >> traffic & 1) != 0;
    }

    /** Whether a new frame of this kind must be queued, because it would overtake earlier ones. */
    boolean holdsBack(int traffic) {
        return ((queued & ~writing) >> traffic & 1) != 0;
    }

    @Nullable
    Outgoing last(int traffic) {
        return queue(traffic).peekLast();
    }

    void addLast(int traffic, Outgoing work) {
        queue(traffic).addLast(work);
        queued |= 1 << traffic;
    }

    void addFirst(int traffic, Outgoing work) {
        queue(traffic).addFirst(work);
        queued |= 1 << traffic;
    }

    boolean remove(int traffic, Outgoing work) {
        return queue(traffic).remove(work);
    }

    /** Lets the queues write what the link and the flows admit, and tells whether anything moved. */
    boolean serve() {
        long before = peer.framesSent();
        boolean finishedAny = serve(Traffic.CONTROL.code);
        // The kinds take turns at going first, or one with endless work would keep the link to itself.
        for (int i = 0; i < Traffic.COUNT && queued != 0; i++) {
            finishedAny |= serve((firstServed + i) % Traffic.COUNT);
        }
        if (peer.framesSent() == before) {
            return finishedAny;
        }
        firstServed = (firstServed + 1) % Traffic.COUNT;
        return true;
    }

    private boolean serve(int traffic) {
        if (!has(traffic)) {
            return false;
        }
        ArrayDeque<Outgoing> queue = queue(traffic);
        boolean finishedAny = false;
        for (Outgoing head = queue.peekFirst(); head != null; head = queue.peekFirst()) {
            writing = 1 << traffic;
            boolean finished = peer.isDead() || head.writeTo(peer);
            writing = 0;
            if (!finished) {
                return finishedAny;
            }
            queue.removeFirst();
            finishedAny = true;
            if (queue.isEmpty()) {
                queued &= ~(1 << traffic);
            }
            if (peer.isDead()) {
                head.dropped(peer);
            } else {
                head.written();
            }
        }
        queued &= ~(1 << traffic);
        return finishedAny;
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
