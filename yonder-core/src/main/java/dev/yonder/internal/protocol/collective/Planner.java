package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.protocol.team.Members;
import org.jspecify.annotations.Nullable;

/** Writes the schedules of one team's calls, once it is known whether this rank's host has slots. */
final class Planner {
    private final ReductionPlans reductions;
    private final MovementPlans movements;

    Planner(Schedule schedule, Members members, Hosts hosts, @Nullable Slots slots) {
        int self = members.rank();
        Hierarchy byHost = new Hierarchy(schedule, hosts, self, slots);
        Hierarchy flat = hosts.count() == members.size()
                ? byHost
                : new Hierarchy(schedule, Hosts.separate(members.size()), self, null);
        this.reductions = new ReductionPlans(schedule, flat.leaders, byHost, hosts.keepsOrder() ? byHost : flat);
        this.movements = new MovementPlans(schedule, flat, byHost);
    }

    /** Plans one batch, and tells whether more follow. Each batch is done before the next is planned. */
    boolean plan(Call call, long batch) {
        return switch (call.pattern) {
            case ALL_REDUCE -> reductions.allReduce(call, batch);
            case REDUCE -> reductions.reduce(call, batch);
            case SCAN, EXCLUSIVE_SCAN -> reductions.scan(call, batch);
            case REDUCE_SCATTER -> reductions.reduceScatter(call, batch);
            case BROADCAST -> movements.broadcast(call, batch);
            case BROADCAST_ON_HOST -> movements.broadcastOnHost(call);
            case GATHER -> movements.gather(call, batch);
            case SCATTER -> movements.scatter(call, batch);
            case ALL_GATHER -> movements.allGather(call, batch);
            case ALL_TO_ALL -> movements.allToAll(call, batch);
        };
    }
}
