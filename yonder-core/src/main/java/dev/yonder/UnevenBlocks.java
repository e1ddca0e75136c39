package dev.yonder;

import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.collective.UnevenArrays;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Runs or starts a team's collectives on {@link UnevenArrays}. */
final class UnevenBlocks {
    private UnevenBlocks() {}

    static <A> UnevenArrays<A> allGather(Team team, MemorySegment mine, Class<A> type) {
        return run(team, UnevenArrays.allGather(members(team), mine, type));
    }

    static <A> UnevenArrays<A> gather(Team team, int root, MemorySegment mine, Class<A> type) {
        return run(team, UnevenArrays.gather(members(team), root, mine, type));
    }

    static <A> A scatter(Team team, int root, A @Nullable [] parts, Class<A> type) {
        return run(team, UnevenArrays.scatter(members(team), root, parts, type)).joined();
    }

    static <A> A[] allToAll(Team team, A[] parts, Class<A> type) {
        return run(team, UnevenArrays.allToAll(members(team), parts, type)).parts();
    }

    static <A> Request<A> allGatherAsync(Team team, MemorySegment mine, Class<A> type) {
        return start(team, UnevenArrays.allGather(members(team), mine, type)).map(UnevenArrays::joined);
    }

    static <A> Request<A> gatherAsync(Team team, int root, MemorySegment mine, Class<A> type) {
        return start(team, UnevenArrays.gather(members(team), root, mine, type)).map(UnevenArrays::joined);
    }

    static <A> Request<A> scatterAsync(Team team, int root, A @Nullable [] parts, Class<A> type) {
        return start(team, UnevenArrays.scatter(members(team), root, parts, type))
                .map(UnevenArrays::joined);
    }

    static <A> Request<A[]> allToAllAsync(Team team, A[] parts, Class<A> type) {
        return start(team, UnevenArrays.allToAll(members(team), parts, type)).map(UnevenArrays::parts);
    }

    static Members members(Team team) {
        return team.state().members();
    }

    static <A> UnevenArrays<A> run(Team team, UnevenArrays<A> arrays) {
        Collectives collectives = team.state().collectives();
        collectives.run(collectives.on(arrays));
        return arrays;
    }

    static <A> Request<UnevenArrays<A>> start(Team team, UnevenArrays<A> arrays) {
        Collectives collectives = team.state().collectives();
        return Request.of(team.state().rank().engine(), collectives.start(collectives.on(arrays)), () -> arrays);
    }
}
