package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.protocol.team.Members;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/**
 * Which members of a team share a host. Hosts are numbered from 0 in the order of their lowest ranks, which lead them.
 * Immutable. If all members share one host, or none do, it holds no table.
 */
public final class Hosts {
    private static final int[] NO_TABLE = {};

    private final int size;
    private final int count;
    private final int[] hostOf;
    /** The ranks, sorted by host. */
    private final int[] order;
    /** Where each host starts in the order, and where the last ends. */
    private final int[] starts;

    private Hosts(int size, int count, int[] hostOf) {
        this.size = size;
        this.count = count;
        this.hostOf = hostOf;
        this.order = new int[hostOf.length];
        this.starts = hostOf.length == 0 ? NO_TABLE : new int[count + 1];
        for (int host : hostOf) {
            starts[host + 1]++;
        }
        for (int host = 1; host < starts.length; host++) {
            starts[host] += starts[host - 1];
        }
        int[] next = starts.clone();
        for (int rank = 0; rank < hostOf.length; rank++) {
            order[next[hostOf[rank]]++] = rank;
        }
    }

    public static Hosts shared(int size) {
        return new Hosts(size, 1, NO_TABLE);
    }

    public static Hosts separate(int size) {
        return new Hosts(size, size, NO_TABLE);
    }

    /** Ranks share a host if they have the same name. */
    public static Hosts named(int size, IntToLongFunction nameOfRank) {
        Map<Long, Integer> numbers = new HashMap<>();
        int[] hostOf = new int[size];
        Arrays.setAll(hostOf, rank -> numbers.computeIfAbsent(nameOfRank.applyAsLong(rank), _ -> numbers.size()));
        return new Hosts(size, numbers.size(), numbers.size() == 1 || numbers.size() == size ? NO_TABLE : hostOf);
    }

    /** Restricts this table, which must be the job's, to the members of a team. */
    public Hosts of(Members members) {
        if (!isLayered()) {
            return count == 1 ? shared(members.size()) : separate(members.size());
        }
        return named(members.size(), rank -> hostOf[members.jobRank(rank)]);
    }

    public int count() {
        return count;
    }

    public int hostOf(int rank) {
        return isLayered() ? hostOf[rank] : count == 1 ? 0 : rank;
    }

    /** Whether there are several hosts, and several members on one of them. */
    boolean isLayered() {
        return hostOf.length > 0;
    }

    /** Returns the rank at a position in the list of ranks sorted by host. */
    int rankAt(int place) {
        return isLayered() ? order[place] : place;
    }

    /** The place of a host's first member in the order by host. One past the last host gives the size. */
    int start(int host) {
        return isLayered() ? starts[host] : host == count ? size : host;
    }

    /** The members on a rank's host, in rank order. The first leads them. */
    Group hostMembers(int self) {
        int first = start(hostOf(self));
        return new Group(start(hostOf(self) + 1) - first, localRankOf(self), index -> rankAt(first + index));
    }

    /** A rank's index among the members on its host. */
    public int localRankOf(int rank) {
        return placeOf(rank) - start(hostOf(rank));
    }

    /** The members on a rank's host, itself included, in order. */
    public int[] ranksOnHostOf(int rank) {
        int first = start(hostOf(rank));
        int[] ranks = new int[start(hostOf(rank) + 1) - first];
        Arrays.setAll(ranks, localRank -> rankAt(first + localRank));
        return ranks;
    }

    /** The leaders of the hosts. The group's own index is that of the rank's host. */
    Group leaders(int self) {
        return new Group(count, hostOf(self), host -> rankAt(start(host)));
    }

    private int placeOf(int rank) {
        return isLayered() ? Arrays.binarySearch(order, starts[hostOf[rank]], starts[hostOf[rank] + 1], rank) : rank;
    }

    /** Whether each host's members are consecutive ranks. */
    boolean keepsOrder() {
        for (int place = 0; place < order.length; place++) {
            if (order[place] != place) {
                return false;
            }
        }
        return true;
    }
}
