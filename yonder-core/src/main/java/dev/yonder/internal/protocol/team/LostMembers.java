package dev.yonder.internal.protocol.team;

import dev.yonder.internal.channel.Membership;
import dev.yonder.internal.channel.Roster;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a member of a team has died or left. A loss outside the team does not slow its calls. Needs no lock.
 */
public final class LostMembers {
    private final Roster roster;
    private final Members members;

    /** The last snapshot in which no member was lost. Threads may race for this field, as any such snapshot will do. */
    private @Nullable Membership intact;

    public LostMembers(Roster roster, Members members) {
        this.roster = roster;
        this.members = members;
    }

    /** Whether any member has died or left. */
    @SuppressWarnings("ReferenceEquality") // There is one object for each snapshot.
    public boolean any() {
        Membership now = roster.membership();
        return now != intact && anyIn(now);
    }

    private boolean anyIn(Membership snapshot) {
        if (snapshot.number() != 0 && snapshot.lost().anyMatch(rank -> members.teamRank(rank) >= 0)) {
            return true;
        }
        intact = snapshot;
        return false;
    }
}
