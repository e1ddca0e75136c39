package dev.yonder.mpi.file;

import dev.yonder.Team;
import java.lang.foreign.MemorySegment;

/** Who has what for whom in one round of a gathered access, as the ranks tell each other at its start. */
final class Round {
    /** In place of an offset: nothing is left. */
    static final long DONE = Long.MAX_VALUE;
    /** In place of an offset: a rank has failed, so all stop. */
    static final long FAILED = -1;

    // The places in the notice that each rank sends to each other. The first three describe its data in the receiver's
    // stripe.
    private static final int BYTES = 0;
    private static final int FIRST = 1;
    private static final int END = 2;
    private static final int NEXT = 3;
    private static final int FIELDS = 4;

    private final Team team;
    private final Stripes stripes;
    private final Access access;
    private final long[] sent;
    private final long[] received;
    private final long[] positions;
    private final long[] stripeOffsets;
    /** The first position that no round has taken. */
    private long position;

    Round(Team team, Stripes stripes, Access access) {
        this.team = team;
        this.stripes = stripes;
        this.access = access;
        sent = new long[team.size() * FIELDS];
        received = new long[sent.length];
        positions = new long[team.size()];
        stripeOffsets = new long[team.size()];
        position = access.ascends() ? access.start() : access.end();
    }

    /**
     * Starts the round that holds an offset. Collective.
     *
     * @return the lowest offset that any rank has left after this round, so that empty rounds are skipped
     */
    long start(long offset, boolean hasFailed) {
        View view = access.view();
        for (int aggregator = 0; aggregator < stripes.aggregators(); aggregator++) {
            int rank = stripes.rankOf(aggregator);
            stripeOffsets[rank] = stripes.roundOf(offset) + aggregator * stripes.stripeBytes();
            long limit = Math.min(access.end(), position + stripes.stripeBytes());
            long end = view.positionAt(stripeOffsets[rank] + stripes.stripeBytes(), position, limit);
            sent[rank * FIELDS + BYTES] = end - position;
            if (end > position) {
                sent[rank * FIELDS + FIRST] = view.offsetOf(position);
                sent[rank * FIELDS + END] = view.offsetOf(end - 1) + 1;
            }
            positions[rank] = position;
            position = end;
        }
        long mine = position < access.end() ? view.offsetOf(position) : DONE;
        for (int rank = 0; rank < team.size(); rank++) {
            sent[rank * FIELDS + NEXT] = hasFailed ? FAILED : mine;
        }
        Grace.await(team.allToAllAsync(MemorySegment.ofArray(sent), MemorySegment.ofArray(received)));
        long next = DONE;
        for (int rank = 0; rank < team.size(); rank++) {
            next = Math.min(next, received[rank * FIELDS + NEXT]);
        }
        return next;
    }

    /** Gives the offset of an aggregator's stripe. */
    long stripeOf(int rank) {
        return stripeOffsets[rank];
    }

    /** Gives the position at which this rank's data in an aggregator's stripe starts. */
    long positionAt(int rank) {
        return positions[rank];
    }

    /** Counts this rank's bytes in another's stripe. */
    long bytesAt(int rank) {
        return sent[rank * FIELDS + BYTES];
    }

    /** Counts another rank's bytes in this rank's stripe. */
    long bytesOf(int rank) {
        return received[rank * FIELDS + BYTES];
    }

    /** Gives the lowest offset that is accessed in this rank's stripe, or {@link #DONE} if there is none. */
    long firstWanted() {
        long first = DONE;
        for (int rank = 0; rank < team.size(); rank++) {
            first = bytesOf(rank) > 0 ? Math.min(first, received[rank * FIELDS + FIRST]) : first;
        }
        return first;
    }

    long endWanted() {
        long end = 0;
        for (int rank = 0; rank < team.size(); rank++) {
            end = bytesOf(rank) > 0 ? Math.max(end, received[rank * FIELDS + END]) : end;
        }
        return end;
    }
}
