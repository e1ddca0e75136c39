package dev.yonder.internal.observe.status;

import java.util.List;

/** A member that answers {@code yonder status} for all ranks of the jobs that it is in. */
public interface StatusSource {
    /** Asks the ranks, and waits for them. Gives the lines of each job, the first of which is its title. */
    List<List<String>> statusOfJobs();
}
