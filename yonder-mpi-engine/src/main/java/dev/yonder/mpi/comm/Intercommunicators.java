package dev.yonder.mpi.comm;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Realm;
import java.util.List;

/** Makes an intercommunicator of two groups whose leaders can reach each other. */
public final class Intercommunicators {
    /** What a leader says of its group: the job that its communicator is a team of, and its processes. */
    public record Side(long realm, List<Long> members) {
        Processes group() {
            return Processes.of(members.stream().mapToLong(Long::longValue));
        }
    }

    private static final Codec<Side> SIDE = Codec.of(Side.class);

    private Intercommunicators() {}

    /** Is collective over both groups. The bridge, the remote leader's rank in it and the tag count at the leaders only. */
    public static Context create(Context local, int leader, Context bridge, int remoteLeader, int tag) {
        Checks.require(!local.isInter(), ErrorClass.COMM, "the local communicator must be an intracommunicator");
        Team team = local.team();
        Side own = new Side(local.realm().id(), local.group().stream().boxed().toList());
        Side heard = null;
        if (Checks.index(leader, team.size(), ErrorClass.RANK, "leader") == team.rank()) {
            Checks.require(tag >= 0, ErrorClass.TAG, "a tag cannot be", tag);
            Team both = bridge.team();
            int partner = bridge.firstPeer() + Checks.index(remoteLeader, bridge.peers(), ErrorClass.RANK, "leader");
            Request<?> sent = both.sendAsync(partner, tag, own, SIDE);
            heard = both.receive(partner, tag, SIDE);
            sent.await();
        }
        Processes mine = own.group();
        Processes theirs = team.broadcast(leader, heard, SIDE).group();
        Checks.require(mine.intersection(theirs).size() == 0, ErrorClass.ARG, "the two groups share a process");
        boolean isFirst = mine.member(0) < theirs.member(0);
        Processes all = isFirst ? mine.union(theirs) : theirs.union(mine);
        Realm realm = local.realm();
        Team both = realm.job()
                .subTeam(
                        -1,
                        all.ranksIn(
                                realm.processesOf(realm.job(), 0, realm.job().size())));
        return local.child(null, both, both.split(isFirst ? 0 : 1, 0));
    }
}
