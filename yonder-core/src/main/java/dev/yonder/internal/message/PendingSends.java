package dev.yonder.internal.message;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;

/**
 * Bounds the heap that a rank's async sends take until they are over, since a program may drop their requests and never wait. At
 * the limit, a further one waits for its receiver. Guarded by the engine lock.
 */
public final class PendingSends {
    private static final int HEAP_SHARE = 8;

    /** What the objects of one request take, roughly. */
    private static final int REQUEST_BYTES = 256;

    /** A rank may always have this many, so that a slow one holds up no sends to others. */
    private static final int LEAST_PER_RANK = 64;

    private final Engine engine;
    private final long mostBytes;
    private final Registry<Share> shares = new Registry<>();
    private long bytes;

    PendingSends(Engine engine) {
        long chosen = engine.settings().number(Setting.PENDING_BYTES);
        this.engine = engine;
        this.mostBytes = chosen > 0 ? chosen : Runtime.getRuntime().maxMemory() / HEAP_SHARE;
    }

    /** Precedes an async send to a job rank. If it throws, nothing has been sent. A stale count only lets one more through. */
    public void admit(int rank) {
        if (bytes >= mostBytes && !engine.isHeldByCurrentThread()) {
            awaitRoom(rank);
        }
    }

    private void awaitRoom(int rank) {
        Share share = engine.locked(() -> shareOf(rank));
        if (!HandlerThread.isCurrent()) {
            engine.waiting().await(share);
        } else if (engine.locked(() -> bytes >= 2 * mostBytes && share.count >= LEAST_PER_RANK)) {
            throw new LimitExceededException("a handler cannot wait for " + engine.locked(share::describe));
        }
    }

    /** Counts a send that has started, and gives it. A large payload does not count, as many sends may share it. */
    public <T extends Completion<?>> T add(int rank, MemorySegment payload, T send) {
        if (!send.isOver()) {
            boolean counts = !payload.isNative() && payload.byteSize() <= engine.largestPayload();
            long cost = REQUEST_BYTES + (counts ? payload.byteSize() : 0);
            Share share = shareOf(rank);
            share.count++;
            bytes += cost;
            send.whenOver(() -> {
                share.count--;
                bytes -= cost;
            });
        }
        return send;
    }

    private Share shareOf(int rank) {
        Share share = shares.get(rank);
        if (share == null) {
            share = new Share(rank);
            shares.put(rank, share);
        }
        return share;
    }

    /** The sends to one rank. As a wait, it is over once there is room for a good many more. */
    private final class Share implements Wait {
        private final int rank;
        private int count;

        Share(int rank) {
            this.rank = rank;
        }

        @Override
        public boolean isOver() {
            return engine.locked(() -> count < LEAST_PER_RANK || bytes <= mostBytes / 8 * 7);
        }

        @Override
        public String describe() {
            return "rank " + rank + " to take some of " + count + " async sends ("
                    + engine.settings().describe(Setting.PENDING_BYTES) + ")";
        }

        @Override
        public int awaitedRank() {
            return rank;
        }
    }
}
