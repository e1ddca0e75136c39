package dev.yonder.mpi.comm;

import dev.yonder.Entrance;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Host;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Realm;
import java.util.List;

/** Makes an intercommunicator of two groups whose leaders can reach each other. */
public final class Intercommunicators {
    /** What a leader says of its group: its communicator's job, whether all are known to be on one machine, and its processes. */
    record Side(long realm, boolean onOneMachine, List<Long> members) {
        Processes group() {
            return Processes.of(members.stream().mapToLong(Long::longValue));
        }
    }

    private static final Codec<Side> SIDE = Codec.of(Side.class);

    private static final Codec<String> TEXT = Codec.of(String.class);

    private Intercommunicators() {}

    /** Is collective over both groups. The bridge, the remote leader's rank in it and the tag count at the leaders only. */
    public static Context create(Context local, int leader, Context bridge, int remoteLeader, int tag) {
        Checks.require(!local.isInter(), ErrorClass.COMM, "the local communicator must be an intracommunicator");
        Team team = local.team();
        Checks.index(leader, team.size(), ErrorClass.RANK, "leader");
        Realm realm = local.realm();
        Processes mine = local.group();
        Leaders leaders = new Leaders(bridge, remoteLeader, tag);
        Side heard = null;
        if (team.rank() == leader) {
            boolean near = realm.isOnOneMachine() && bridge.realm().isOnOneMachine();
            heard = leaders.swap(
                    new Side(realm.id(), near, mine.stream().boxed().toList()), SIDE);
        }
        Side other = team.broadcast(leader, heard, SIDE);
        Processes theirs = other.group();
        Checks.require(mine.intersection(theirs).size() == 0, ErrorClass.ARG, "the two groups share a process");
        boolean isFirst = mine.member(0) < theirs.member(0);
        if (other.realm != realm.id()) {
            return isFirst
                    ? admit(local, leader, leaders, other.onOneMachine && realm.isOnOneMachine())
                    : Bridges.connect(local, Port.parse(Bridges.atRoot(local, leader, () -> leaders.swap("", TEXT))));
        }
        Processes all = isFirst ? mine.union(theirs) : theirs.union(mine);
        Team both = realm.job()
                .subTeam(
                        -1,
                        all.ranksIn(
                                realm.processesOf(realm.job(), 0, realm.job().size())));
        return local.child(null, both, both.split(isFirst ? 0 : 1, 0));
    }

    /** No job need have both groups if they come from different ones, so they make a bridge of their own. */
    private static Context admit(Context local, int leader, Leaders leaders, boolean onOneMachine) {
        if (local.team().rank() != leader) {
            return Bridges.accept(local, null);
        }
        Port.Open open = Port.open(onOneMachine ? null : Host.name());
        try (Entrance entrance = open.entrance()) {
            leaders.swap(open.port().name(), TEXT);
            return Bridges.accept(local, entrance);
        }
    }

    /** The line between the two leaders. */
    private record Leaders(Context bridge, int remoteLeader, int tag) {
        <T> T swap(T own, Codec<T> codec) {
            Checks.require(tag >= 0, ErrorClass.TAG, "a tag cannot be", tag);
            Team both = bridge.team();
            int partner = bridge.firstPeer() + Checks.index(remoteLeader, bridge.peers(), ErrorClass.RANK, "leader");
            Request<?> sent = both.sendAsync(partner, tag, own, codec);
            T heard = both.receive(partner, tag, codec);
            sent.await();
            return heard;
        }
    }
}
