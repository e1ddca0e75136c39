package dev.yonder.mpi.message;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts buffered sends against the size of the attached buffer. Each sends a copy of its own, which needs no compaction. */
public final class SendBuffer {
    public static final SendBuffer OF_PROCESS = new SendBuffer();
    /** What each message counts for beside its data. */
    public static final int OVERHEAD_BYTES = 128;

    /** Open MPI sends a message of up to about this size at once, and never looks for the buffer. */
    private static final long SMALL_BYTES = 64 << 10;
    /** So much more may be under way in small messages, which bounds the memory if the receiver is slow. */
    private static final long SPARE_BYTES = 64 << 20;

    private record Pending(Request<?> request, long bytes) {}

    private final List<Pending> pending = new ArrayList<>();
    private @Nullable Object attached;
    private long capacity;
    private long usedBytes;
    /** Finished sends are dropped whenever the list has doubled, so that they hold no memory for long. */
    private int reclaimAt = 1;

    private SendBuffer() {}

    public synchronized void attach(Object buffer, long bytes) {
        Checks.require(attached == null, ErrorClass.BUFFER, "a buffer is attached already");
        replace(buffer, bytes);
    }

    public synchronized void replace(Object buffer, long bytes) {
        attached = buffer;
        capacity = bytes;
    }

    /** Sends memory that nobody else uses. */
    synchronized void send(Team team, int rank, int tag, MemorySegment copy) {
        long bytes = copy.byteSize() + OVERHEAD_BYTES;
        long limit = capacity + (copy.byteSize() <= SMALL_BYTES ? SPARE_BYTES : 0);
        if (usedBytes + bytes > limit || pending.size() >= reclaimAt) {
            reclaim();
        }
        if (usedBytes + bytes > limit) {
            throw new Misuse(
                    ErrorClass.BUFFER,
                    "a buffered send needs " + bytes + " bytes, and "
                            + (attached == null
                                    ? "no buffer is attached"
                                    : "the attached buffer has " + Math.max(0, capacity - usedBytes) + " of " + capacity
                                            + " free"));
        }
        pending.add(new Pending(team.sendAsync(rank, tag, copy), bytes));
        usedBytes += bytes;
    }

    private void reclaim() {
        List<Request<?>> over = new ArrayList<>();
        for (Pending send : pending) {
            // One poll that leaves a send waiting serves them all.
            if (!send.request.test()) {
                break;
            }
        }
        pending.removeIf(send -> send.request.isDone() && over.add(send.request));
        usedBytes = pending.stream().mapToLong(Pending::bytes).sum();
        reclaimAt = 2 * pending.size() + 1;
        Request.awaitAll(over);
    }

    /** Waits until the buffered sends are over, and gives the attached buffer, or null if there is none. */
    public synchronized @Nullable Object detach() {
        Object buffer = attached;
        List<Request<?>> requests = new ArrayList<>();
        pending.forEach(send -> requests.add(send.request));
        attached = null;
        pending.clear();
        capacity = 0;
        usedBytes = 0;
        Request.awaitAll(requests);
        return buffer;
    }
}
