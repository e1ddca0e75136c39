package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.RANK;
import static dev.yonder.cli.faults.RankReports.VICTIM;
import static dev.yonder.cli.faults.RankReports.expectLoss;
import static dev.yonder.cli.faults.RankReports.repeatUntilLoss;
import static dev.yonder.cli.faults.RankReports.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.Epoch;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Four ranks, of which the test kills one at the place that the argument names. */
final class KilledRankPrograms {
    static final int STRIPE = 32 << 10;

    private static final int LARGE = 8 << 20;

    void main(String[] arguments) throws InterruptedException {
        RankReports.introduce();
        switch (arguments[0]) {
            case "beforeJoining" -> joinWithout(VICTIM);
            case "joining" -> joinWithout(0);
            case "collective" -> Job.run(job -> repeatUntilLoss(() -> reduce(job)));
            case "transfer" -> Job.run(KilledRankPrograms::transfer);
            case "lock" -> Job.run(KilledRankPrograms::lock);
            case "stripe" -> Job.run(KilledRankPrograms::stripe);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** The late rank comes only on its cue, which no rank but 0 can get. */
    private static void joinWithout(int late) throws InterruptedException {
        if (RANK != late) {
            RankReports.readyInside("PmiClient", "fence");
        } else {
            RankReports.ready();
            if (IO.readln() == null) {
                RankReports.awaitEnd();
            }
        }
        expectLoss(() -> Job.join().close());
    }

    private static void reduce(Job job) {
        require(job.allReduceLong(Op.SUM, job.rank()) == 6, "the sum is right");
        MemorySegment vector = MemorySegment.ofArray(new long[1 << 15]).fill((byte) 1);
        MemorySegment sums = MemorySegment.ofArray(new long[1 << 15]);
        job.allReduce(Op.SUM, DataType.LONG, vector, sums);
        require(sums.mismatch(vector.fill((byte) job.size())) < 0, "the sums are right");
    }

    /** Large transfers from, to and out of the victim. None may return with a part of its data. */
    private static void transfer(Job job) {
        MemorySegment ones = Arena.global().allocate(LARGE).fill((byte) 1);
        MemorySegment buffer = Arena.global().allocate(LARGE);
        Window window = Window.expose(job, ones);
        switch (job.rank()) {
            case 0 ->
                repeatUntilLoss(() -> {
                    job.receive(VICTIM, 0, buffer.fill((byte) 0));
                    require(buffer.mismatch(ones) < 0, "the whole message came");
                });
            case 1 -> repeatUntilLoss(() -> job.send(VICTIM, 0, ones));
            case VICTIM ->
                repeatUntilLoss(() -> {
                    var sending = job.sendAsync(0, 0, ones);
                    job.receive(1, 0, buffer);
                    sending.await();
                });
            default ->
                repeatUntilLoss(() -> {
                    window.get(VICTIM, 0, buffer.fill((byte) 0));
                    require(buffer.mismatch(ones) < 0, "the whole get came");
                    window.put(VICTIM, 0, ones);
                    window.flush(VICTIM);
                });
        }
    }

    /** The lock is that of a survivor's part. */
    private static void lock(Job job) throws InterruptedException {
        Window window = Window.allocate(job, 1);
        if (job.rank() == VICTIM) {
            try (Epoch _ = window.lock(0)) {
                job.barrier();
                RankReports.ready();
                RankReports.awaitEnd();
            }
        }
        job.barrier();
        RankReports.readyInside("Waiting", "sleep");
        expectLoss(() -> (job.rank() == 3 ? window.lockShared(0) : window.lock(0)).close());
        // It is never stolen, and the other locks work.
        expectLoss(() -> window.lock(0).close());
        try (Epoch _ = window.lock(1)) {
            window.put(1, 0, MemorySegment.ofArray(new byte[] {7}));
        }
        job.shrink().barrier();
        require(job.rank() != 1 || window.local().get(JAVA_BYTE, 0) == 7, "the survivors' puts arrived");
    }

    private static void stripe(Job job) throws IOException, InterruptedException {
        Window window =
                Window.allocate(job, 2 * STRIPE, WindowOptions.defaults().withBulkAtomics());
        Runnable update = () -> window.fetchAndOpLong(0, 0, Op.SUM, 1);
        MemorySegment zeros = Arena.global().allocate(STRIPE, Long.BYTES);
        if (job.rank() == VICTIM) {
            RankReports.ready();
            job.sendSynchronous(0, 0, MemorySegment.ofArray(new long[] {
                ProcessHandle.current().pid()
            }));
            while (true) {
                window.accumulate(0, 0, Op.SUM, DataType.LONG, zeros);
            }
        } else if (job.rank() == 0) {
            long[] victim = new long[1];
            job.receive(VICTIM, 0, MemorySegment.ofArray(victim));
            stopInsideStripe(victim[0], update);
            // An update from the other host holds this rank up until the kill, so rank 1 passes the cue on.
            RankReports.ready();
            job.sendSynchronous(1, 0, MemorySegment.NULL);
        } else {
            job.receive(job.rank() == 1 ? 0 : 1, 0, MemorySegment.NULL);
            if (job.rank() == 1) {
                job.sendSynchronous(3, 0, MemorySegment.NULL);
            }
            RankReports.ready();
        }
        expectLoss(update);
        window.fetchAndOpLong(0, STRIPE, Op.SUM, 1);
        job.shrink().barrier();
        require(window.fetchAndOpLong(0, STRIPE, Op.NO_OP, 0) == 3, "the other stripes work");
    }

    /** Stops the victim again and again, until an update has to wait for it, and gives that update's thread. */
    static Thread stopInsideStripe(long victim, Runnable update) throws IOException, InterruptedException {
        while (true) {
            Kernel.stop(victim);
            Thread probe = Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler(
                            (_, e) -> require(e instanceof PeerFailedException, "the probe saw a death, not " + e))
                    .start(update);
            if (RankReports.awaitInside(probe, "Stripes", "await")) {
                return probe;
            }
            Kernel.signal("CONT", victim);
        }
    }
}
