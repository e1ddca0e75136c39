package dev.yonder.cuda;

import static dev.yonder.cuda.Bytes.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.yonder.GpuBuffer;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.grid.Block;
import dev.yonder.grid.Halo;
import dev.yonder.grid.HaloOptions;
import dev.yonder.grid.Lattice;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("cluster")
class HaloTest {
    @OnEveryBed
    void ghostsOnAGpuGetWhatThoseOnTheHostDo(Bed bed) {
        bed.run(4, (job, gpu) -> {
            Block block = Block.of(job, Lattice.of(12, 10, 6).periodicIn(0, 2), 1);
            Layout[] sites = {Layout.of(DataType.DOUBLE), Layout.contiguous(DataType.BYTE, 3)};
            try (Halo halo = Halo.open(block, HaloOptions.defaults().withCorners(), sites)) {
                for (int round = 0; round < 3; round++) {
                    MemorySegment doubles = Bytes.random(8L * block.length(), 10 * round + job.rank());
                    MemorySegment triples = Bytes.random(3L * block.length(), -10 * round - job.rank());
                    List<GpuBuffer> fields = List.of(Bytes.on(gpu, doubles), Bytes.on(gpu, triples));
                    halo.start(doubles, triples);
                    halo.finish();
                    assertThat(Bytes.of(fields.getFirst()).mismatch(doubles)).isNotNegative();

                    assertThatIllegalArgumentException().isThrownBy(() -> halo.start(fields.getFirst()));
                    assertThatIllegalArgumentException().isThrownBy(() -> halo.start(fields.reversed()));
                    if (job.rank() == round) {
                        halo.start(Bytes.of(fields.get(0)), Bytes.of(fields.get(1)));
                        halo.finish();
                    } else {
                        halo.start(fields);
                        halo.finish();
                        assertHolds(fields.get(0), doubles);
                        assertHolds(fields.get(1), triples);
                    }
                }
            }
        });
    }
}
