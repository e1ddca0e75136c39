package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.KilledRankPrograms.STRIPE;
import static dev.yonder.cli.faults.RankReports.VICTIM;
import static dev.yonder.cli.faults.RankReports.require;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.logging.Logger;

/** Ranks of which the first pauses a process at the place that the argument names. */
final class Pauses {
    private static final Logger LOG = Logger.getLogger("dev.yonder");

    void main(String[] arguments) {
        RankReports.introduce();
        switch (arguments[0]) {
            case "stripe" -> Job.run(job -> stripe(job, false));
            case "stripeWithoutDescriptors" -> Job.run(job -> stripe(job, true));
            case "lookUp" -> Job.run(Pauses::lookUp);
            case "sender" -> Job.run(Pauses::sender);
            case "leave" -> Job.run(Pauses::leave);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** The test lets the victim go on.  */
    private static void stripe(Job job, boolean withoutDescriptors) throws IOException, InterruptedException {

        HeldDescriptors descriptors = new HeldDescriptors();
        onWarning(text -> {
            if (Thread.currentThread().getName().startsWith("yonder-deferred")) {
                descriptors.close();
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
            Thread probe = KilledRankPrograms.stopInsideStripe(victim[0], update);
            if (withoutDescriptors) {
                descriptors.takeAll();
            }
            job.sendSynchronous(1, 0, MemorySegment.NULL);
            probe.join();
        } else if (job.rank() == 1) {
            job.receive(0, 0, MemorySegment.NULL);
            update.run();
            job.send(VICTIM, 0, MemorySegment.NULL);
        }
        job.barrier();

        update.run();
        RankReports.ready();
        require(job.rank() != 0 || IO.readln() != null, "the cue came");
    }

    /** Whichever rank first needs an address lets the launcher go on, by its warning. */
    private static void lookUp(Job job) throws IOException, InterruptedException {
        String words = "to tell the address of rank";
        if (job.rank() == 0) {
            pauseLauncherUntil(words);
            // A receive that lasts makes the rank watch its sender, which needs the address.
            for (int peer = 1; peer < job.size(); peer++) {
                require(job.tryProbe(peer, 2, Duration.ofMillis(300)).isEmpty(), "the time limit held");
            }
            for (int peer = 1; peer < job.size(); peer++) {
                job.send(peer, 1, MemorySegment.NULL);
            }
        } else {
            job.receive(0, 1, MemorySegment.NULL);
            resumeLauncherOn(words, CompletableFuture.completedFuture(null));
        }
        meetAll(job);
    }

    /** Rank 1 stops before its large message has been fetched, and goes on only once rank 2's call has been answered. */
    private static void sender(Job job) throws IOException, InterruptedException {
        CountDownLatch stopped = new CountDownLatch(1);
        List<Long> handled = new CopyOnWriteArrayList<>();
        ActiveMessage note = ActiveMessage.register(job, "note", message -> {
            stopped.await();
            handled.add(message.payload().byteSize());
        });
        long[] sender = {ProcessHandle.current().pid()};
        job.broadcast(1, MemorySegment.ofArray(sender));
        if (job.rank() == 1) {
            note.send(0, MemorySegment.ofArray(new byte[1]));
            var _ = note.sendAsync(0, MemorySegment.ofArray(new byte[1 << 20]));
            note.send(0, MemorySegment.ofArray(new byte[2]));
            job.sendSynchronous(0, 0, MemorySegment.NULL);
        } else if (job.rank() == 0) {
            job.receive(1, 0, MemorySegment.NULL);
            Kernel.stop(sender[0]);
            stopped.countDown();
            job.send(2, 0, MemorySegment.NULL);
        } else if (job.rank() == 2) {
            job.receive(0, 0, MemorySegment.NULL);
            note.call(0, MemorySegment.ofArray(new byte[3])).await();
            Kernel.signal("CONT", sender[0]);
        }
        job.quiesce();
        require(job.rank() != 0 || handled.equals(List.of(1L, 3L, 1L << 20, 2L)), "each sender kept its order");
    }

    private static void leave(Job job) throws IOException, InterruptedException {
        meetAll(job);
        job.barrier();
        if (job.rank() == 0) {
            pauseLauncherUntil("to let it leave");
        }
    }

    private static void meetAll(Job job) {
        for (int peer = 0; peer < job.size(); peer++) {
            job.send(peer, 0, MemorySegment.NULL);
        }
        for (int peer = 0; peer < job.size(); peer++) {
            job.receive(peer, 0, MemorySegment.NULL);
        }
    }

    private static void pauseLauncherUntil(String words) throws IOException, InterruptedException {
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        resumeLauncherOn(words, stopped);
        Kernel.stop(launcher());
        stopped.complete(null);
    }

    private static void resumeLauncherOn(String words, CompletableFuture<Void> stopped) {
        onWarning(text -> {
            try {
                if (text.contains(words)) {
                    stopped.join();
                    Kernel.signal("CONT", launcher());
                }
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }

    private static long launcher() {
        return ProcessHandle.current().parent().orElseThrow().pid();
    }

    /** Prints the warnings itself, since the JDK's formatter needs a descriptor to load the time zones. */
    private static void onWarning(Consumer<String> action) {
        LOG.setFilter(record -> {
            System.err.println(record.getMessage());
            action.accept(record.getMessage());
            return false;
        });
    }
}
