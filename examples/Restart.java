// A computation that outlives its processes. Kill any rank with kill -9: a new process takes its place, all ranks
// resume from the last checkpoint, and the result is that of an undisturbed run.
//
//     ./yonder run -n 4 --restart 3 examples/Restart.java FOLDER [STEPS [MILLISECONDS_PER_STEP]]

import dev.yonder.Job;
import dev.yonder.array.GlobalLongArray;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import dev.yonder.io.Checkpoint;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.LongStream;

final class Restart {
    static final int CELLS = 1 << 12;
    static final int STEPS_PER_CHECKPOINT = 50;
    static final Codec<Integer> STEP = Codec.of(int.class);

    void main(String[] args) {
        Path folder = Path.of(args.length > 0 ? args[0] : "restart-checkpoint");
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 2000;
        long pauseMillis = args.length > 2 ? Long.parseLong(args[2]) : 10;

        // After a death, this function runs again on every rank.
        Job.runRestartable(job -> {
            try (var cells = GlobalLongArray.allocate(job, CELLS)) {
                int step = 0;
                Optional<Checkpoint> saved = Checkpoint.open(job, folder);
                if (saved.isPresent()) {
                    step = saved.get().value("step", STEP);
                    saved.get().restore("cells", cells);
                }
                IO.println("rank " + job.rank() + " is process "
                        + ProcessHandle.current().pid() + ", one of " + job.size() + ", from step " + step);

                while (step < steps) {
                    advance(job, cells);
                    Thread.sleep(pauseMillis); // leaves you time to kill a rank
                    if (++step % STEPS_PER_CHECKPOINT == 0) {
                        Checkpoint.of(job)
                                .value("step", step, STEP)
                                .array("cells", cells)
                                .save(folder);
                        report(job, "saved step " + step);
                    }
                }
                long sum = LongStream.of(cells.local().toArray(ValueLayout.JAVA_LONG))
                        .sum();
                report(job, "result " + Long.toHexString(job.allReduceLong(Op.SUM, sum)));
            }
        });
    }

    /** Mixes each cell of a ring with its right neighbour, so that the result depends on every step of every rank. */
    void advance(Job job, GlobalLongArray cells) {
        long start = cells.blockStart(job.rank());
        long end = cells.blockEnd(job.rank());
        long[] own = cells.local().toArray(ValueLayout.JAVA_LONG);
        long beyond = cells.get(end % CELLS);
        cells.fence();
        for (int i = 0; i < own.length; i++) {
            long right = i + 1 < own.length ? own[i + 1] : beyond;
            own[i] = Long.rotateLeft(own[i] * 0x9e3779b97f4a7c15L, 23) + right + start + i;
        }
        cells.local().copyFrom(MemorySegment.ofArray(own));
        cells.fence();
    }

    void report(Job job, String line) {
        if (job.rank() == 0) {
            IO.println(line);
        }
    }
}
