package dev.yonder.grid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.contract.Medium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.grid.LanePlan.Transfer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LanePlanTest {
    private static final Lattice SHAPE = Lattice.of(4, 3, 3, 2).periodic();

    /** Four ranks a host, so the x faces stay within hosts and 24 faces leave each. */
    private static final int[] HOSTS =
            IntStream.range(0, 72).map(rank -> rank / 4).toArray();

    @Test
    void theFacesThatLeaveAHostAreSpreadEvenly() {
        for (int[] faces : facesByHostAndLane(LanePolicy.SPREAD, 5)) {
            assertThat(faces).containsExactlyInAnyOrder(5, 5, 5, 5, 4);
        }
    }

    @Test
    void pairedChannelsUseOneLaneBothWaysAndStillSpread() {
        int[][] plan = LanePlan.of(transfers(), HOSTS, 8, 6, LanePolicy.PAIRED);
        for (Transfer transfer : transfers()) {
            assertThat(plan[transfer.rank()][transfer.channel()])
                    .isEqualTo(plan[transfer.target()][transfer.channel() ^ 1]);
        }
        for (int[] faces : facesByHostAndLane(LanePolicy.PAIRED, 6)) {
            assertThat(Arrays.stream(faces).boxed()).allMatch(count -> count >= 3 && count <= 5);
        }
    }

    @Test
    void bytesCountRatherThanFaces() {
        List<Transfer> transfers =
                List.of(new Transfer(0, 0, 1, 8), new Transfer(0, 1, 1, 8), new Transfer(0, 2, 1, 1000));
        assertThat(LanePlan.of(transfers, new int[] {0, 1}, 3, 2, LanePolicy.SPREAD)[0])
                .containsExactly(1, 1, 0);
    }

    @ParameterizedTest
    @EnumSource
    void ghostsAreRightOverSeveralLanes(LanePolicy lanes) {
        Lattice sites = Lattice.of(9, 8).periodic();
        Job.runInProcess(4, Medium.MIXED.options().with("yonder.tcp.interfaces", "127.0.0.1/32,127.0.0.0/8"), job -> {
            Block block = Block.of(job, sites, 1);
            Stamps stamps = new Stamps(block, sites, true);
            long[] field = new long[block.length()];
            HaloOptions options = HaloOptions.defaults().withCorners().withLanes(lanes);
            try (Halo halo = Halo.open(block, options, Layout.of(DataType.LONG))) {
                for (int step = 1; step <= 300; step++) {
                    stamps.stamp(field, step);
                    halo.start(field);
                    halo.finish();
                    stamps.check(field, step);
                }
            }
        });
    }

    private static int[][] facesByHostAndLane(LanePolicy policy, int lanes) {
        int[][] plan = LanePlan.of(transfers(), HOSTS, 8, lanes, policy);
        int[][] faces = new int[18][lanes];
        transfers().forEach(transfer -> faces[HOSTS[transfer.rank()]][plan[transfer.rank()][transfer.channel()]]++);
        return faces;
    }

    private static List<Transfer> transfers() {
        List<Transfer> transfers = new ArrayList<>();
        for (int rank = 0; rank < HOSTS.length; rank++) {
            for (int direction = 2; direction < 8; direction++) {
                int[] at = SHAPE.coordinatesOf(rank);
                at[direction / 2] += direction % 2 == 0 ? 1 : -1;
                transfers.add(new Transfer(rank, direction, (int) SHAPE.pointAt(at), 1000));
            }
        }
        return transfers;
    }
}
