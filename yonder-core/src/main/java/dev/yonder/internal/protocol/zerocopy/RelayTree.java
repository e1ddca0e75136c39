package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.internal.protocol.team.Members;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * One rank's place in the tree that a message's buffers follow, in job ranks.
 *
 * @param parent {@link #NONE} at the root
 */
record RelayTree(int parent, List<Integer> children) {
    static final int NONE = -1;

    /** A binary tree of hosts, each entered by one rank, which is the root of a binary tree of that host's ranks. */
    static RelayTree broadcast(Members members, int root, IntUnaryOperator hostOf) {
        Map<Integer, Integer> entryByHost = new HashMap<>();
        List<Integer> entries = new ArrayList<>();
        List<Integer> neighbours = new ArrayList<>();
        int ownHost = hostOf.applyAsInt(members.rank());
        for (int i = 0; i < members.size(); i++) {
            int rank = (root + i) % members.size();
            int host = hostOf.applyAsInt(rank);
            if (entryByHost.putIfAbsent(host, rank) == null) {
                entries.add(members.jobRank(rank));
            }
            if (host == ownHost) {
                neighbours.add(members.jobRank(rank));
            }
        }
        int self = members.jobRank(members.rank());
        RelayTree within = binary(neighbours, neighbours.indexOf(self));
        if (within.parent != NONE) {
            return within;
        }
        RelayTree between = binary(entries, entries.indexOf(self));
        List<Integer> children = new ArrayList<>(between.children);
        children.addAll(within.children);
        return new RelayTree(between.parent, children);
    }

    private static RelayTree binary(List<Integer> ranks, int index) {
        return new RelayTree(
                index == 0 ? NONE : ranks.get((index - 1) / 2),
                ranks.subList(Math.min(2 * index + 1, ranks.size()), Math.min(2 * index + 3, ranks.size())));
    }
}
