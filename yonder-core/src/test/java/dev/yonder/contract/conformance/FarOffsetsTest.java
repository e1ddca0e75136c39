package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** Offsets that no int holds, in a mapped file that is sparse and so costs only the pages that are touched. */
class FarOffsetsTest {
    private static final long BYTES = 5L << 30;
    private static final int WORDS = 1 << 14;
    /** The indices of the words at 2 GiB and 4 GiB. */
    private static final int[] BOUNDARIES = {1 << 28, 1 << 29};

    @TempDir
    Path directory;

    @OnEveryMedium
    void accessesCrossTwoAndFourGibibytes(Medium medium) {
        medium.run(2, job -> {
            try (Arena arena = Arena.ofShared();
                    FileChannel file = FileChannel.open(directory.resolve("" + job.rank()), CREATE_NEW, READ, WRITE)) {
                MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena);
                try (Window window = Window.expose(job, memory)) {
                    play(new Scene(job, window, memory, new long[2]));
                }
            }
        });
    }

    private static void play(Scene scene) {
        int next = scene.next();
        for (int boundary : BOUNDARIES) {
            int first = boundary - WORDS / 2;
            long[] values = Scene.pattern(WORDS, boundary);
            scene.put(next, first, values);
            scene.window().flush(next);
            assertThat(scene.get(next, first, WORDS)).isEqualTo(values);
            assertThat(scene.getAccumulate(next, first, Op.XOR, values)).isEqualTo(values);
            assertThat(scene.fetchAndOp(next, boundary, Op.SUM, boundary)).isZero();
        }
        Layout far = Layout.strided(DataType.LONG, 3, 1, BOUNDARIES[0]);
        Layout near = Layout.contiguous(DataType.LONG, 3);
        scene.window().accumulate(next, 0, far, Op.SUM, ofArray(new long[] {1, 2, 3}), 0, near);
        scene.window().fence();
        assertThat(new long[] {scene.load(0), scene.load(BOUNDARIES[0]), scene.load(BOUNDARIES[1])})
                .containsExactly(1, BOUNDARIES[0] + 2L, BOUNDARIES[1] + 3L);
    }
}
