package mpi;

import dev.yonder.Team;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts buffered sends against the size of the attached array. Each sends a copy of its own, which needs no compaction. */
final class SendBuffer {
    static final SendBuffer OF_PROCESS = new SendBuffer();

    private record Pending(dev.yonder.Request<?> request, long bytes) {}

    private final List<Pending> pending = new ArrayList<>();
    private byte @Nullable [] attached;
    private long usedBytes;

    private SendBuffer() {}

    synchronized void attach(byte[] array) {
        Checks.require(attached == null, MPI.ERR_BUFFER, "a buffer is attached already");
        attached = Checks.present(array, MPI.ERR_BUFFER, "the buffer is null");
    }

    synchronized void send(Team team, int rank, int tag, Items data) {
        int capacity = Checks.present(attached, MPI.ERR_BUFFER, "a buffered send needs MPI.attachBuffer first").length;
        long bytes = data.bytes() + MPI.BSEND_OVERHEAD;
        if (usedBytes + bytes > capacity) {
            reclaim();
        }
        if (usedBytes + bytes > capacity) {
            throw new Misuse(
                    MPI.ERR_BUFFER,
                    "a buffered send needs " + bytes + " bytes, and the attached buffer has " + (capacity - usedBytes)
                            + " of " + capacity + " free");
        }
        pending.add(new Pending(team.sendAsync(rank, tag, data.copy()), bytes));
        usedBytes += bytes;
    }

    private void reclaim() {
        List<dev.yonder.Request<?>> over = new ArrayList<>();
        pending.removeIf(send -> send.request.test() && over.add(send.request));
        usedBytes = pending.stream().mapToLong(Pending::bytes).sum();
        dev.yonder.Request.awaitAll(over);
    }

    synchronized byte @Nullable [] detach() {
        byte[] array = attached;
        List<dev.yonder.Request<?>> requests = new ArrayList<>();
        pending.forEach(send -> requests.add(send.request));
        attached = null;
        pending.clear();
        usedBytes = 0;
        dev.yonder.Request.awaitAll(requests);
        return array;
    }
}
