package dev.yonder.cli.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Makes, uses and closes allocated and exposed windows, one after another. */
final class ManyWindows {
    private static final int WARM_UP = 30;
    private static final long BYTES = 8192;

    private ManyWindows() {}

    static void main(String[] arguments) {
        Job.run(job -> {
            MemorySegment own = Arena.global().allocate(BYTES, Long.BYTES);
            long wrong = churn(job, own, WARM_UP);
            Footprint early = Footprint.now();
            wrong += churn(job, own, Integer.parseInt(arguments[0]));
            IO.println("wrong " + wrong);
            Footprint.now().printGrowthSince(early);
        });
    }

    private static long churn(Job job, MemorySegment own, int windows) {
        long wrong = 0;
        for (int number = 1; number <= windows; number++) {
            try (Window window = open(job, own, number)) {
                window.putLong(1 - job.rank(), 0, number);
                window.fence();
                wrong += window.local().get(JAVA_LONG, 0) == number ? 0 : 1;
            }
        }
        return wrong;
    }

    private static Window open(Job job, MemorySegment own, int number) {
        return switch (number % 4) {
            case 0 -> Window.expose(job, own);
            case 1 -> Window.allocate(job, BYTES, WindowOptions.defaults().withBulkAtomics());
            default -> Window.allocate(job, BYTES);
        };
    }
}
