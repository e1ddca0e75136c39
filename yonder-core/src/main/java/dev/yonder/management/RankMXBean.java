package dev.yonder.management;

import java.util.Map;

/**
 * One rank's membership and counters, in the platform's MBean server as {@code dev.yonder:type=Rank,job=JOB,rank=RANK} until it
 * closes. No method is collective or waits. Ranks are the job's.
 *
 * <p>The counts of operations, bytes, stalls, recoveries and waiting are those of {@code Team.counters}, and stay 0 unless
 * {@code yonder.counters} is set.
 */
public interface RankMXBean {
    /** {@return this rank's number} */
    int getRank();

    /** {@return the number of ranks, with those that have died or left} */
    int getSize();

    /** {@return the number of ranks that are not known to have died or left} */
    int getLiveRankCount();

    /** {@return the number of ranks that are known to have died} */
    int getDeadRankCount();

    /** {@return the ranks that are known to have died, in order} */
    int[] getDeadRanks();

    /** {@return the ranks that are known to have left, in order} A rank tells only the peers that it has met. */
    int[] getLeftRanks();

    /** {@return whether the job has failed} */
    boolean isFailed();

    /** {@return what has failed the job, or an empty text} */
    String getFailure();

    /** {@return the transports that this rank has open, joined by +} */
    String getTransports();

    /** {@return the time since this rank joined} */
    long getUptimeMillis();

    /** {@return the native memory of this rank's pools of messages and zero-copy buffers} */
    long getPoolBytes();

    /** {@return the part of the pools that is taken} */
    long getPoolBytesInUse();

    /** {@return whether {@code yonder.counters} is set} */
    boolean isCounting();

    /** {@return the operations with all peers} */
    long getOperations();

    /** {@return the payload of those operations} */
    long getBytes();

    /** {@return the payload by the name of its {@code TransferPath}} */
    Map<String, Long> getBytesByPath();

    /** {@return the payload by peer, for the peers that had any operation} */
    Map<Integer, Long> getBytesByPeer();

    /** {@return how often messages had to wait because the receiver had given no room for them} */
    long getCreditStalls();

    /** {@return how often a receiver refused messages, which were sent again} */
    long getRecoveries();

    /** {@return the time of the waits that have ended, summed over threads} */
    long getWaitedMillis();
}
