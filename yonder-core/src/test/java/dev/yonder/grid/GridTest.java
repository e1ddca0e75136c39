package dev.yonder.grid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Team;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.Op;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class GridTest {
    private static final RankMap UNFIT = (_, _) -> Optional.empty();

    @Test
    void neighboursComeInTheOrderOfDirections() {
        Medium.SHM.run(6, job -> {
            Grid grid = Grid.of(job, Lattice.of(3, 2, 1).periodicIn(0, 2));
            assertThat(grid.coordinatesOf(job.rank())).containsExactly(job.rank() % 3, job.rank() / 3, 0);
            if (job.rank() == 3) {
                assertThat(grid.neighbours()).containsExactly(4, 5, Grid.NONE, 0, 3, 3);
                assertThat(grid.surrounding()).containsExactly(0, 1, 2, 4, 5);
                assertThat(grid.rankAtOffset(-5, -1, 7)).isEqualTo(1);
            }
        });
    }

    @Test
    void aFittedGridKeepsTheLargeFacesWithinHosts() {
        Medium.MIXED.run(4, job -> {
            Grid grid = Grid.fit(job, Lattice.of(10, 12));
            assertThat(grid.shape()).isEqualTo(Lattice.of(2, 2));
            int acrossLargeFace = grid.rankAt(1 - grid.coordinate(0), grid.coordinate(1));
            assertThat(job.hostOf(acrossLargeFace)).isEqualTo(job.hostOf(job.rank()));
        });
    }

    @Test
    void theFirstMapThatFitsIsUsedAndNoneGivesOneNotice() {
        List<String> notices = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.yonder");
        logger.setFilter(entry -> !(entry.getMessage().contains("rank map") && notices.add(entry.getMessage())));
        try {
            Medium.SHM.run(3, job -> {
                Grid reversed = Grid.of(job, Lattice.of(3), UNFIT, (_, _) -> Optional.of(new int[] {2, 1, 0}));
                assertThat(reversed.coordinate(0)).isEqualTo(2 - job.rank());
                assertThat(Grid.of(job, Lattice.of(3), UNFIT, UNFIT).coordinate(0))
                        .isEqualTo(job.rank());
            });
        } finally {
            logger.setFilter(null);
        }
        assertThat(notices).containsExactly("no rank map fits the grid of 3, so the default order is used");
    }

    @Test
    void aSubGridIsALineOrAPlaneThroughTheRank() {
        Medium.MIXED.run(12, job -> {
            Grid grid = Grid.fit(job, Lattice.of(2, 3, 2).periodicIn(2));
            Grid plane = grid.subGrid(2, 0);
            try (Team team = plane.team()) {
                assertThat(plane.shape()).isEqualTo(Lattice.of(2, 2).periodicIn(0));
                assertThat(plane.coordinatesOf(team.rank())).containsExactly(grid.coordinate(2), grid.coordinate(0));
                assertThat(team.jobRank(plane.neighbour(Grid.forward(0)))).isEqualTo(grid.neighbour(Grid.forward(2)));
            }
            assertThatIllegalArgumentException().isThrownBy(() -> grid.subGrid(1, 1));
        });
    }

    @Test
    void unevenBlocksCoverTheLatticeAndInteriorAndRimCoverEachBlock() {
        Lattice sites = Lattice.of(11, 7).periodicIn(0);
        Medium.SHM.run(6, job -> {
            Block block = Block.of(Grid.of(job, Lattice.of(3, 2).periodicIn(0)), sites, 2, 1);
            assertThat(job.allReduceLong(Op.SUM, block.owned().sites())).isEqualTo(77);
            for (long site = 0; site < sites.points(); site++) {
                int[] at = sites.coordinatesOf(site);
                assertThat(block.ownedBy(block.ownerOf(at)).contains(at)).isTrue();
                long parts =
                        block.rim().stream().filter(box -> box.contains(at)).count()
                                + (block.interior().contains(at) ? 1 : 0);
                assertThat(parts).isEqualTo(block.owned().contains(at) ? 1 : 0);
            }
            assertThat(block.ownerOf(-1, 0)).isEqualTo(2);
            assertThat(block.ownerOf(0, -1)).isEqualTo(Grid.NONE);
            if (job.rank() == 0) {
                assertThat(block.stored()).hasToString("[-2, 6) x [-1, 5)");
                assertThat(block.interior()).hasToString("[2, 2) x [0, 3)");
                assertThat(block.index(-2, 0)).isEqualTo(block.stride(1)).isEqualTo(8);
                assertThatThrownBy(() -> block.index(6, 0)).isInstanceOf(IndexOutOfBoundsException.class);
            }
        });
    }

    @Test
    void aBlockTooLargeForAnArrayHasLongIndices() {
        Medium.SHM.run(1, job -> {
            Block block = Block.of(job, Lattice.of(100_000, 100_000));
            assertThat(block.longIndex(1, 99_999)).isEqualTo(9_999_900_001L);
            assertThatThrownBy(block::length).hasMessageContaining("10000000000 sites");
        });
    }

    @OnEveryMedium
    void whatDoesNotFitIsRefusedOnEveryRankWithTheNumbers(Medium medium) {
        medium.run(3, job -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Grid.of(job, Lattice.of(2, 2)))
                    .withMessage("a grid of 2x2 needs 4 ranks, but the team has 3");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Grid.of(job, job.rank() == 2 ? Lattice.of(1, 3) : Lattice.of(3, 1)))
                    .withMessageContainingAll("rank 0 has 3x1", "rank 2 has 1x3");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Grid.of(job, Lattice.of(3), (_, _) -> Optional.of(new int[] {0, 1, 1})))
                    .withMessageContaining("[0, 1, 1]");
            Grid grid = Grid.of(job, Lattice.of(3));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Block.of(grid, Lattice.of(8), 3))
                    .withMessageContainingAll("ghost width of 3", "0 to 2", "8 sites for 3 ranks");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Block.of(grid, Lattice.of(2)))
                    .withMessageContainingAll("empty", "2 sites for 3 ranks");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Block.of(grid, Lattice.of(8).periodic()))
                    .withMessageContaining("periodic");
        });
    }
}
