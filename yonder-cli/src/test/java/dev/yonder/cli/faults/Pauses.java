package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.Script.VICTIM;
import static dev.yonder.cli.faults.Script.require;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.logging.Logger;

/** Ranks of which the first pauses a process at the place that the argument names. */
final class Pauses {
    private static final Logger LOG = Logger.getLogger("dev.yonder");
    private static final int STRIPE = 32 << 10;

    void main(String[] arguments) {
        Script.introduce();
        Job.run(arguments[0].equals("stripe") ? Pauses::stripe : Pauses::launcher);
    }

    /** The test lets the victim go on. A logger that tells of a standstill blocks until the ranks have met again. */
    private static void stripe(Job job) throws IOException, InterruptedException {
        CompletableFuture<Void> met = new CompletableFuture<>();
        onWarning(text -> {
            if (text.endsWith("nothing until then") && text.contains("atomic update")) {
                System.err.println(text);
                met.join();
            }
        });
        Window window = Window.allocate(job, STRIPE, WindowOptions.defaults().withBulkAtomics());
        Runnable update = () -> window.fetchAndOpLong(0, 0, Op.SUM, 1);
        long[] victim = {ProcessHandle.current().pid()};
        job.broadcast(VICTIM, MemorySegment.ofArray(victim));
        job.barrier();
        if (job.rank() == VICTIM) {
            MemorySegment zeros = Arena.global().allocate(STRIPE, Long.BYTES);
            for (var enough = job.receiveAsync(1, 0, MemorySegment.NULL); !enough.test(); ) {
                for (int i = 0; i < 1000; i++) {
                    window.accumulate(0, 0, Op.SUM, DataType.LONG, zeros);
                }
            }
        } else if (job.rank() == 0) {
            Thread probe = Mortals.stopInsideStripe(victim[0], update);
            job.sendSynchronous(1, 0, MemorySegment.NULL);
            probe.join();
        } else if (job.rank() == 1) {
            job.receive(0, 0, MemorySegment.NULL);
            update.run();
            job.send(VICTIM, 0, MemorySegment.NULL);
        }
        job.barrier();
        met.complete(null);
        update.run();
        Script.ready();
        require(job.rank() != 0 || IO.readln() != null, "the cue came");
    }

    /** Only rank 0's warning of each wait lets the launcher go on. */
    private static void launcher(Job job) throws IOException, InterruptedException {
        long launcher = ProcessHandle.current().parent().orElseThrow().pid();
        if (job.rank() == 0) {
            pauseUntilWarning(launcher, "to tell the address of rank");
        } else {
            job.receive(0, 0, MemorySegment.NULL);
        }
        for (int peer = 0; peer < job.size(); peer++) {
            job.send(peer, 0, MemorySegment.NULL);
        }
        for (int peer = job.rank() == 0 ? 0 : 1; peer < job.size(); peer++) {
            job.receive(peer, 0, MemorySegment.NULL);
        }
        job.barrier();
        if (job.rank() == 0) {
            pauseUntilWarning(launcher, "to let it leave");
        }
    }

    private static void pauseUntilWarning(long process, String words) throws IOException, InterruptedException {
        Kernel.stop(process);
        onWarning(text -> {
            try {
                if (text.contains(words)) {
                    IO.println(text);
                    Kernel.signal("CONT", process);
                }
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }

    private static void onWarning(Consumer<String> action) {
        LOG.setFilter(record -> {
            action.accept(record.getMessage());
            return true;
        });
    }
}
