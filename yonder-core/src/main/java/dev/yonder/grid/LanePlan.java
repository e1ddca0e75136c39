package dev.yonder.grid;

import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives each sender its lane. Every rank works out the same plan for the whole team: the largest transfers choose first, and
 * each takes the lane that carries the least so far at its two hosts.
 */
final class LanePlan {
    /** The sending end of a channel. */
    record Transfer(int rank, int channel, int target, long bytes) {}

    private final int[] hosts;
    private final int lanes;
    private final long[][] sent;
    private final long[][] received;
    private final int[][] plan;

    private LanePlan(int[] hosts, int channels, int lanes) {
        this.hosts = hosts;
        this.lanes = lanes;
        int hostCount = Arrays.stream(hosts).max().orElseThrow() + 1;
        this.sent = new long[hostCount][lanes];
        this.received = new long[hostCount][lanes];
        this.plan = new int[hosts.length][channels];
    }

    /** The lane of each of this rank's channels. Collective. */
    static int[] agree(Team team, Window window, List<Route> routes, LanePolicy policy) {
        int channels = routes.size();
        long[] own = new long[2 * channels];
        int most = 1;
        for (int channel = 0; channel < channels; channel++) {
            Route route = routes.get(channel);
            int toTarget = route.target() == Grid.NONE ? 1 : window.lanes(route.target());
            own[2 * channel] = toTarget > 1 ? route.target() : Grid.NONE;
            own[2 * channel + 1] = route.sendBytes();
            most = Math.max(most, toTarget);
        }
        int lanes = team.allReduceInt(Op.MAX, most);
        if (lanes == 1) {
            return new int[channels];
        }
        long[] all = new long[Math.multiplyExact(own.length, team.size())];
        team.allGather(MemorySegment.ofArray(own), MemorySegment.ofArray(all));
        List<Transfer> transfers = IntStream.range(0, all.length / 2)
                .mapToObj(i -> new Transfer(i / channels, i % channels, (int) all[2 * i], all[2 * i + 1]))
                .filter(transfer -> transfer.target() != Grid.NONE)
                .toList();
        int[] hosts = IntStream.range(0, team.size()).map(team::hostOf).toArray();
        return of(transfers, hosts, channels, lanes, policy)[team.rank()];
    }

    /** The lanes by rank and channel. */
    static int[][] of(List<Transfer> transfers, int[] hosts, int channels, int lanes, LanePolicy policy) {
        LanePlan planner = new LanePlan(hosts, channels, lanes);
        transfers.stream()
                .filter(transfer -> policy == LanePolicy.SPREAD || transfer.channel() % 2 == 0)
                .sorted(Comparator.comparingLong(Transfer::bytes).reversed())
                .forEachOrdered(policy == LanePolicy.SPREAD ? planner::spread : planner::pair);
        return planner.plan;
    }

    private void spread(Transfer transfer) {
        long[] out = sent[hosts[transfer.rank()]];
        long[] in = received[hosts[transfer.target()]];
        take(
                transfer,
                out,
                in,
                Comparator.<Integer>comparingLong(lane -> out[lane]).thenComparingLong(lane -> in[lane]));
    }

    private void pair(Transfer transfer) {
        long[] here = sent[hosts[transfer.rank()]];
        long[] there = sent[hosts[transfer.target()]];
        plan[transfer.target()][transfer.channel() + 1] =
                take(transfer, here, there, Comparator.comparingLong(lane -> here[lane] + there[lane]));
    }

    private int take(Transfer transfer, long[] here, long[] there, Comparator<Integer> byLoad) {
        int lane = IntStream.range(0, lanes).boxed().min(byLoad).orElseThrow();
        // An empty transfer still sends its step number.
        here[lane] += transfer.bytes() + Long.BYTES;
        there[lane] += transfer.bytes() + Long.BYTES;
        plan[transfer.rank()][transfer.channel()] = lane;
        return lane;
    }
}
