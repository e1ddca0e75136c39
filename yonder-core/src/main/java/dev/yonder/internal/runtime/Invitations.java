package dev.yonder.internal.runtime;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.protocol.collective.Digests;
import dev.yonder.internal.protocol.tagged.Envelope;
import dev.yonder.internal.protocol.tagged.TaggedMessages;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Makes a team of listed ranks with no help from any other, over tagged messages of a context of its own. The first rank
 * sends each the new context, hears that each has opened it, and says go. A negative message is the complement of a rank
 * that was lost.
 */
final class Invitations {
    private static final int CONTEXT = -3;
    private static final int GO = 0;

    private final Teams teams;
    private final TaggedMessages messages;

    Invitations(Rank rank, Teams teams) {
        this.teams = teams;
        this.messages = rank.taggedFrames()
                .open(new Members(CONTEXT, rank.engine().rank(), rank.engine().size()));
    }

    TeamState gather(Members parent, long callersTag, int[] ranks) {
        HandlerThread.refuse("subTeam");
        int[] jobRanks = Arrays.stream(ranks).map(parent::jobRank).toArray();
        int own = Arrays.stream(jobRanks).boxed().toList().indexOf(parent.jobRank(parent.rank()));
        if (own < 0 || Arrays.stream(jobRanks).distinct().count() != jobRanks.length) {
            throw new IllegalArgumentException("a sub-team lists each member once, and the caller among them; rank "
                    + parent.rank() + " gave " + Arrays.toString(ranks));
        }
        long digest = Arrays.stream(jobRanks).asLongStream().reduce(parent.context(), Digests::add);
        int tag = (int) (Digests.add(digest, callersTag) >>> (Integer.SIZE + 1));
        return own == 0 ? invite(tag, jobRanks) : accept(tag, own, jobRanks);
    }

    private TeamState invite(int tag, int[] jobRanks) {
        TeamState team = teams.open(new Members(teams.newContext(), 0, jobRanks));
        try {
            Arrays.stream(jobRanks)
                    .skip(1)
                    .forEach(guest -> send(guest, tag, team.members().context()));
            Arrays.stream(jobRanks).skip(1).forEach(guest -> receive(guest, tag));
        } catch (RuntimeException e) {
            team.discard();
            announce(tag, jobRanks, ~(e instanceof PeerFailedException lost ? lost.rank() : jobRanks[0]));
            throw e;
        }
        announce(tag, jobRanks, GO);
        return team;
    }

    private void announce(int tag, int[] jobRanks, int outcome) {
        for (int i = 1; i < jobRanks.length; i++) {
            sendUnlessLost(jobRanks[i], tag, outcome);
        }
    }

    private void sendUnlessLost(int rank, int tag, int value) {
        try {
            send(rank, tag, value);
        } catch (PeerFailedException e) {
            // The other guests must still hear, and a first rank that gave up and left has already said why.
        }
    }

    private TeamState accept(int tag, int own, int[] jobRanks) {
        TeamState team = teams.open(new Members(receive(jobRanks[0], tag), own, jobRanks));
        try {
            sendUnlessLost(jobRanks[0], tag, GO);
            receive(jobRanks[0], tag);
            return team;
        } catch (RuntimeException e) {
            team.discard();
            throw e;
        }
    }

    private void send(int rank, int tag, int value) {
        messages.sends().send(rank, tag, MemorySegment.ofArray(new int[] {value}), false);
    }

    private int receive(int rank, int tag) {
        int[] value = new int[1];
        messages.receives().receive(rank, tag, MemorySegment.ofArray(value), null, Waiting.FOREVER, Envelope::new);
        if (value[0] < 0) {
            throw new PeerFailedException(~value[0], "rank " + ~value[0] + " was lost while a sub-team needed it");
        }
        return value[0];
    }
}
