package dev.yonder.mpi.process;

import dev.yonder.Job;
import dev.yonder.Team;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * A job that this process is a rank of.
 *
 * @param id the same on all of the job's ranks, and on no other job's
 * @param processes gives the process of each of the job's ranks
 */
public record Realm(Job job, long id, IntToLongFunction processes) {
    /** Numbers the processes of the job that they were started as. Collective. */
    static Realm ofWorld(Job job) {
        // Jobs that start at the same moment draw the same random numbers, so the process's own number is mixed in.
        long[] first = {
            (ThreadLocalRandom.current().nextLong() ^ ProcessHandle.current().pid()) << Integer.SIZE
        };
        job.broadcast(0, first);
        return new Realm(job, first[0], rank -> first[0] + rank);
    }

    /** Gives a range of the members of one of the job's teams. */
    public Processes processesOf(Team team, int first, int count) {
        return Processes.of(
                IntStream.range(first, first + count).map(team::jobRank).mapToLong(processes));
    }
}
