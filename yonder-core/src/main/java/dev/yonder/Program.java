package dev.yonder;

/** What every rank of a job runs. */
@FunctionalInterface
public interface Program {
    /**
     * Runs one rank.
     *
     * @param job this rank's handle on the job
     * @throws Exception any failure, which ends the whole job
     */
    void run(Job job) throws Exception;
}
