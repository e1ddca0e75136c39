package dev.yonder.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LatticeTest {
    @Test
    void theFirstDimensionRunsFastestAndOnlyPeriodicOnesWrap() {
        Lattice lattice = Lattice.of(2, 3, 4, 5, 2).periodicIn(1);
        assertThat(lattice.pointAt(1, 2, 3, 4, 1)).isEqualTo(1 + 2 * (2 + 3 * (3 + 4 * (4 + 5))));
        for (long point = 0; point < lattice.points(); point++) {
            assertThat(lattice.pointAt(lattice.coordinatesOf(point))).isEqualTo(point);
        }
        assertThat(lattice.pointAt(0, -1, 0, 0, 0)).isEqualTo(4);
        assertThat(lattice.pointAt(2, 0, 0, 0, 0)).isEqualTo(Grid.NONE);
    }

    @Test
    void aCutHasTheLeastSurface() {
        assertThat(Lattice.of(100, 100).cut(16)).isEqualTo(Lattice.of(4, 4));
        assertThat(Lattice.of(1000, 10).cut(6)).isEqualTo(Lattice.of(6, 1));
        assertThat(Lattice.of(64, 64).cut(2)).isEqualTo(Lattice.of(1, 2));
        assertThat(Lattice.of(60, 90, 120).cut(24)).isEqualTo(Lattice.of(2, 3, 4));
        assertThat(Lattice.of(3, 2).cut(6)).isEqualTo(Lattice.of(3, 2));
    }

    @Test
    void aPeriodicDimensionCostsOneCutMore() {
        assertThat(Lattice.of(64, 80).periodicIn(1).cut(2))
                .isEqualTo(Lattice.of(2, 1).periodicIn(1));
    }

    @Test
    void nonsenseIsRefusedWithTheNumbers() {
        assertThatThrownBy(() -> Lattice.of(4, 0)).hasMessageContaining("[4, 0]");
        assertThatThrownBy(() -> Lattice.of(1 << 30, 1 << 30, 8)).hasMessageContaining("2^63");
        assertThatThrownBy(() -> Lattice.of(4, 4).cut(5)).hasMessageContainingAll("5 ranks", "4x4");
        assertThatThrownBy(() -> Lattice.of(4, 4).pointAt(1)).hasMessageContainingAll("1 coordinates", "2 dimensions");
    }

    @Test
    void hostsGetCompactTilesHoweverTheirRanksAreDealt() {
        Lattice shape = Lattice.of(8, 8);
        int[] inBlocks = IntStream.range(0, 64).map(rank -> rank / 16).toArray();
        int[] inTurn = IntStream.range(0, 64).map(rank -> rank % 4).toArray();
        assertThat(facesBetweenHosts(Lattice.of(80, 80), shape, inBlocks)).isEqualTo(16);
        assertThat(facesBetweenHosts(Lattice.of(80, 80), shape, inTurn)).isEqualTo(16);
    }

    @Test
    void theLargerFacesStayWithinHosts() {
        assertThat(RankMap.byHost(Lattice.of(10, 1000)).place(Lattice.of(2, 2), new int[] {0, 1, 0, 1}))
                .hasValue(new int[] {0, 2, 1, 3});
        assertThat(RankMap.byHost(Lattice.of(1000, 10)).place(Lattice.of(2, 2), new int[] {0, 0, 1, 1}))
                .hasValue(new int[] {0, 2, 1, 3});
    }

    @Test
    void hostsOfUnequalSizeDoBetterThanTheDefault() {
        int[] hosts = IntStream.range(0, 64).map(rank -> rank / 20).toArray();
        assertThat(facesBetweenHosts(Lattice.of(80, 80), Lattice.of(8, 8), hosts))
                .isLessThan(faces(Lattice.of(8, 8), IntStream.range(0, 64).toArray(), hosts));
    }

    private static int facesBetweenHosts(Lattice sites, Lattice shape, int[] hosts) {
        int[] ranks = RankMap.byHost(sites).place(shape, hosts).orElseThrow();
        assertThat(Arrays.stream(ranks).sorted().toArray())
                .isEqualTo(IntStream.range(0, hosts.length).toArray());
        return faces(shape, ranks, hosts);
    }

    private static int faces(Lattice shape, int[] ranks, int[] hosts) {
        int faces = 0;
        int width = shape.size(0);
        for (int point = 0; point < ranks.length; point++) {
            faces += point % width > 0 && hosts[ranks[point]] != hosts[ranks[point - 1]] ? 1 : 0;
            faces += point >= width && hosts[ranks[point]] != hosts[ranks[point - width]] ? 1 : 0;
        }
        return faces;
    }
}
