package dev.yonder.mpi.process;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.data.Op;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A job that this process is a rank of: the one that it was started in, or a <em>bridge</em> that joins it with processes of
 * another. The process leaves a bridge once no communicator, window or file uses it.
 */
public final class Realm {
    private final Job job;
    private final long id;
    private final IntToLongFunction processes;
    private final boolean onOneMachine;
    private final AtomicInteger users = new AtomicInteger(1);
    private final AtomicBoolean leaving = new AtomicBoolean();
    private final CompletableFuture<Boolean> left = new CompletableFuture<>();

    /** Is collective. With no table of processes, they are numbered from the realm's own number on. */
    private Realm(Job job, long @Nullable [] members) {
        this.job = job;
        // Jobs that start at the same moment draw the same random numbers, so the process's own number is mixed in.
        long drawn = (ThreadLocalRandom.current().nextLong()
                        ^ ProcessHandle.current().pid())
                << Integer.SIZE;
        long host = Host.name().hashCode();
        // The largest negative is that of the smallest value.
        long[] largest = {job.rank() == 0 ? drawn : Long.MIN_VALUE, host, -host};
        job.allReduce(Op.MAX, largest);
        id = largest[0];
        onOneMachine = largest[1] == -largest[2];
        processes = members == null ? rank -> largest[0] + rank : rank -> members[rank];
    }

    /** Is collective. The caller is the first user, and never releases it. */
    public static Realm ofWorld(Job job) {
        return new Realm(job, null);
    }

    /** Is collective. The caller is the first user. */
    public static Realm ofBridge(Job job) {
        Session session = Session.current();
        Realm bridge = new Realm(job, job.allGather(new long[] {session.process()}));
        session.bridges().add(bridge);
        var _ = bridge.left.thenRun(() -> session.bridges().remove(bridge));
        return bridge;
    }

    public Job job() {
        return job;
    }

    /** Gives a number that is the same on all of the job's ranks, and on no other job's. */
    public long id() {
        return id;
    }

    public boolean isOnOneMachine() {
        return onOneMachine;
    }

    long ownProcess() {
        return processes.applyAsLong(job.rank());
    }

    /** Gives a range of the members of one of the job's teams. */
    public Processes processesOf(Team team, int first, int count) {
        return Processes.of(
                IntStream.range(first, first + count).map(team::jobRank).mapToLong(processes));
    }

    public void retain() {
        users.incrementAndGet();
    }

    public void release() {
        if (users.decrementAndGet() == 0) {
            var _ = leave();
        }
    }

    /** Leaving waits for all other ranks, which freeing a communicator must not, so it has a thread of its own. */
    CompletableFuture<?> leave() {
        if (!leaving.getAndSet(true)) {
            left.completeAsync(
                    () -> {
                        job.close();
                        return true;
                    },
                    Thread.ofPlatform().daemon().name("yonder-mpi-disconnect")::start);
        }
        return left;
    }
}
