package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LanePlanTest {
    private static final Map<String, Double> RATES = Map.of("mlx5_0:1", 25.0, "mlx5_1:1", 200.0, "mlx5_2:1", 200.0);

    @Test
    void resourcesOfOneHostMakeNoLane() {
        assertThat(plan(2, "-- self/memory0", "-- sysv/memory", "-- cma/memory", "-- cuda_copy/cuda"))
                .isEmpty();
    }

    @Test
    void aLaneHasOneAdapterAndThatIsTheFastest() {
        assertThat(plan(2, "-- rc_mlx5/mlx5_0:1", "-- rc_mlx5/mlx5_2:1", "-- rc_mlx5/mlx5_1:1", "-- tcp/eth0"))
                .contains(new LanePlan("mlx5_1:1,eth0", true, 1));
    }

    @Test
    void rcWithoutDcIsRdma() {
        assertThat(plan(9, "-- rc_verbs/mlx5_0:1", "a- ud_verbs/mlx5_0:1")).contains(new LanePlan("mlx5_0:1", true, 8));
    }

    @Test
    void datagramsAndTcpAreNotRdma() {
        assertThat(plan(1, "-- ud_verbs/mlx5_0:1")).contains(new LanePlan("mlx5_0:1", false, 1));
        assertThat(plan(1, "a- ud_verbs/mlx5_0:1", "-- tcp/lo")).contains(new LanePlan("lo", false, 1));
    }

    @Test
    void aLargeJobIsToldOfOnlyWhereThatCostsNoRdma() {
        assertThat(plan(1000, "-- rc_mlx5/mlx5_0:1", "-- dc_mlx5/mlx5_0:1"))
                .contains(new LanePlan("mlx5_0:1", true, 999));
        assertThat(plan(1000, "-- rc_verbs/bnxt_re0:1", "-- ud_verbs/bnxt_re0:1"))
                .contains(new LanePlan("bnxt_re0:1", true, 256));
    }

    private static Optional<LanePlan> plan(int size, String... resources) {
        String printed = Stream.of(resources)
                .map(resource -> "#      resource 0  :  md 0  dev 0  flags " + resource + "\n")
                .collect(Collectors.joining("", "#            md 0  :  component 0  self \n#\n", "#\n"));
        return LanePlan.of(Resource.parse(printed), port -> RATES.getOrDefault(port, 0.0), size);
    }
}
