package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.protocol.team.Members;

/** Makes the team that a shrink agrees on. Called under the engine lock. */
public interface SurvivorTeamFactory {
    /** A context that no team has, should this rank be the one to propose. */
    int spareContext();

    /** Opens a proposed team, in place of the one that was proposed before, which nobody has used. */
    void openProposed(Members members);
}
