package dev.yonder.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Gpu;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.internal.platform.NativeLibrary;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A driver's library that the tests run on, and call as another library of the program would. */
record Driver(String path, NativeLibrary library) {
    /** Small pieces, so that small messages have many. */
    static final int PIECE = 64 << 10;

    static final int POOL = 8 * PIECE;

    private static final String INSTALLED = Setting.CUDA_LIBRARY.defaultText();

    Driver(String path) {
        this(path, new NativeLibrary(path));
    }

    /** The stand-in, and the installed driver if that has a GPU. */
    static List<Driver> all() {
        return new CudaDriver().count(new Settings(Map.of(Setting.CUDA_LIBRARY, INSTALLED))) > 0
                ? List.of(StandIn.BUILT.driver(), new Driver(INSTALLED))
                : List.of(StandIn.BUILT.driver());
    }

    boolean isStandIn() {
        return !path.equals(INSTALLED);
    }

    JobOptions options(JobOptions others) {
        return others.with("yonder.cuda.library", path)
                .with("yonder.gpu.piece", "" + PIECE)
                .with("yonder.gpu.pool", "" + POOL);
    }

    void run(int ranks, GpuProgram program) {
        run(ranks, options(JobOptions.defaults()), program);
    }

    /** Runs ranks as threads, each with a GPU that it leaves open. The stand-in then checks that nothing is left of them. */
    void run(int ranks, JobOptions options, GpuProgram program) {
        Job.runInProcess(ranks, options, job -> program.run(job, Gpu.open(job, isStandIn() ? job.rank() % 2 : 0)));
        if (isStandIn()) {
            StandIn.BUILT.assertClean();
        }
    }

    void call(String function, long... arguments) {
        assertThat((int) library.call(function, arguments)).as(function).isZero();
    }

    /** Calls a function whose first parameter points to its result. */
    long result(String function, long... further) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            call(
                    function,
                    LongStream.concat(LongStream.of(result.address()), LongStream.of(further))
                            .toArray());
            return result.get(JAVA_LONG, 0);
        }
    }

    @Override
    public String toString() {
        return isStandIn() ? "stand-in" : "installed driver";
    }

    interface GpuProgram {
        void run(Job job, Gpu gpu) throws Exception;
    }
}
