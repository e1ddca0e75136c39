package dev.yonder;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.observe.meter.PeerCounters;
import dev.yonder.internal.protocol.team.Members;
import java.time.Duration;
import java.util.Objects;

/**
 * What one rank has done since it joined its job, as of one call of {@link Team#counters}. It never changes. No method is
 * collective or waits.
 *
 * <p>An operation is counted at one rank only: a window's call at its caller, and a message or a zero-copy transfer at the
 * rank whose bytes go. Collectives count as the messages that they are made of. Bytes are payload, without headers.
 */
public final class Counters {
    private final CounterSnapshot reading;
    private final Members members;

    Counters(CounterSnapshot reading, Members members) {
        this.reading = reading;
        this.members = members;
    }

    /** {@return the counts for all ranks of the job together, with the waits for no particular rank} */
    public Counts total() {
        return new Counts(reading.total());
    }

    /** {@return the counts for one member of the team, in all teams that the two share} */
    public Counts peer(int rank) {
        return new Counts(reading.tallies().getOrDefault(members.jobRank(rank), new PeerCounters()));
    }

    /** {@return the native memory that this rank's pools of messages and zero-copy buffers hold} They never shrink. */
    public long poolBytes() {
        return reading.poolBytes();
    }

    /** {@return the part of {@link #poolBytes} that is taken} */
    public long poolBytesInUse() {
        return reading.poolBytesInUse();
    }

    /** {@return the total and the pools in words, for a log} The wording may change. */
    @Override
    public String toString() {
        return total() + "; " + poolBytesInUse() + " of " + poolBytes() + " pool bytes in use";
    }

    /** The counts for one peer, or for all. */
    public static final class Counts {
        private final PeerCounters tally;

        private Counts(PeerCounters tally) {
            this.tally = tally;
        }

        /** {@return the operations on all paths} */
        public long operations() {
            return tally.operations();
        }

        /** {@return the operations that took one path} */
        public long operations(TransferPath path) {
            return tally.operations(path);
        }

        /** {@return the bytes of all operations, to the peer or from it} */
        public long bytes() {
            return tally.bytes();
        }

        /** {@return the bytes of the operations that took one path} */
        public long bytes(TransferPath path) {
            return tally.bytes(path);
        }

        /**
         * {@return the operations of more than 2<sup>c-1</sup> and at most 2<sup>c</sup> bytes} Class 0 has those of 0 and 1.
         *
         * @param sizeClass c, from 0 to 63
         */
        public long operationsOfSizeClass(int sizeClass) {
            return tally.operationsOfSize(Objects.checkIndex(sizeClass, PeerCounters.SIZE_CLASSES));
        }

        /** {@return how often messages had to wait because the receiver had given no room for them} */
        public long creditStalls() {
            return tally.creditStalls();
        }

        /** {@return how often the receiver refused messages, which were sent again} Only the optimistic flow policy does. */
        public long recoveries() {
            return tally.recoveries();
        }

        /** {@return the time of the waits that have ended, summed over threads} A wait counts for the rank it first needed. */
        public Duration waited() {
            return Duration.ofNanos(tally.waitedNanos());
        }

        /** {@return the main counts in words, for a log} The wording may change. */
        @Override
        public String toString() {
            return operations() + " operations, " + bytes() + " bytes, " + creditStalls() + " credit stalls, "
                    + recoveries() + " recoveries, " + waited().toMillis() + " ms of waiting";
        }
    }
}
