package dev.yonder.internal.runtime;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.collective.Digests;
import dev.yonder.internal.protocol.tagged.Envelope;
import dev.yonder.internal.protocol.tagged.TaggedMessages;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/**
 * One member's part in making a team of listed ranks, on a binomial tree over the list. The new context goes down, the news that
 * all have opened it comes up, and the outcome goes down. A negative message is the complement of a job rank that was lost.
 *
 * <p>A member that dies or gives up after it has answered must not keep the outcome from those below it. They then listen to the
 * next ancestor, which tells all of a branch itself unless the branch's head confirms that it has.
 */
final class SubTeamCreation {
    private static final int YES = 0;

    /** The sender has given up, and will not pass the outcome on. */
    private static final int ABSENT = 1;

    private final Teams teams;
    private final TaggedMessages messages;
    private final int[] jobRanks;
    private final int own;
    private final int[] children;

    /**
     * The tag is at first the caller's. Once the context is known it is mixed in, so that messages left over from a
     * failed call never match a repeated one.
     */
    private int tag;

    SubTeamCreation(Teams teams, TaggedMessages messages, int[] jobRanks, int own, int tag) {
        this.teams = teams;
        this.messages = messages;
        this.jobRanks = jobRanks;
        this.own = own;
        this.tag = tag;
        this.children = IntStream.iterate(1, step -> step < branchEnd(own) - own, step -> 2 * step)
                .map(step -> own + step)
                .toArray();
    }

    private static int parent(int member) {
        return member & (member - 1);
    }

    /** Returns the end, exclusive, of a member's subtree, which is a consecutive range of the list. */
    private int branchEnd(int member) {
        return member == 0 ? jobRanks.length : Math.min(jobRanks.length, member + Integer.lowestOneBit(member));
    }

    TeamState run() {
        int context = own == 0 ? teams.newContext() : awaitContext();
        TeamState team = teams.open(new Members(context, own, jobRanks));
        tellChildren(context);
        tag = (int) (Digests.add(tag, context) >>> (Integer.SIZE + 1));
        try {
            for (int child : children) {
                checked(receive(child));
            }
        } catch (RuntimeException | Error e) {
            int outcome = ~(e instanceof PeerFailedException lost ? lost.rank() : jobRanks[own]);
            team.discard();
            tellParent(outcome);
            tellRange(own + 1, branchEnd(own), outcome);
            throw e;
        }
        tellParent(YES);
        if (own != 0) {
            awaitOutcome(team);
        }
        passOnSuccess();
        return team;
    }

    /**
     * Receives the new context from the parent. An interrupt here has consumed no message, so the call can be repeated
     * while the others wait.
     */
    private int awaitContext() {
        try {
            return checked(receive(parent(own)));
        } catch (PeerFailedException e) {
            tellChildren(~e.rank());
            throw e;
        }
    }

    private void awaitOutcome(TeamState team) {
        int outcome;
        try {
            outcome = hearFromAbove(parent(own));
        } catch (RuntimeException | Error e) {
            tellParent(ABSENT);
            tellRange(own + 1, branchEnd(own), ABSENT);
            // The others may get the team, and must hear that this member is gone.
            team.close();
            throw e;
        }
        if (outcome != YES) {
            team.discard();
            tellRange(own + 1, branchEnd(own), outcome);
            checked(outcome);
        }
    }

    private int hearFromAbove(int ancestor) {
        try {
            int outcome = receive(ancestor);
            if (outcome != ABSENT) {
                return outcome;
            }
        } catch (PeerFailedException e) {
            if (ancestor == 0 || e.rank() != jobRanks[ancestor]) {
                throw e;
            }
        }
        return hearFromAbove(parent(ancestor));
    }

    private void passOnSuccess() {
        tellChildren(YES);
        for (int child : children) {
            if (!confirms(child)) {
                tellRange(child + 1, branchEnd(child), YES);
            }
        }
        if (children.length > 0) {
            tellParent(YES);
        }
    }

    /**
     * Returns whether a child confirms that its subtree has the outcome. The team exists by now, so an interrupt only
     * ends this wait, and stays set.
     */
    private boolean confirms(int child) {
        try {
            return branchEnd(child) == child + 1 || receive(child) == YES;
        } catch (PeerFailedException | WaitInterruptedException | OutOfMemoryError e) {
            return false;
        }
    }

    private void tellParent(int value) {
        if (own != 0) {
            tell(parent(own), value);
        }
    }

    /** Sends to the largest subtree first, since it is the deepest. */
    private void tellChildren(int value) {
        for (int i = children.length - 1; i >= 0; i--) {
            tell(children[i], value);
        }
    }

    private void tellRange(int from, int to, int value) {
        for (int member = from; member < to; member++) {
            tell(member, value);
        }
    }

    private void tell(int member, int value) {
        try {
            messages.sends().send(jobRanks[member], tag, MemorySegment.ofArray(new int[] {value}), false);
        } catch (PeerFailedException | WaitInterruptedException e) {
            // The remaining members must still be told. A lost member shows up in the next receive, and an interrupted
            // send completes from a copy.
        }
    }

    private int receive(int member) {
        int[] value = new int[1];
        messages.receives()
                .receive(jobRanks[member], tag, MemorySegment.ofArray(value), null, Waiting.FOREVER, Envelope::new);
        return value[0];
    }

    private static int checked(int value) {
        if (value < 0) {
            throw new PeerFailedException(~value, "rank " + ~value + " was lost while a sub-team needed it");
        }
        return value;
    }
}
