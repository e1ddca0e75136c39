package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.server.PmiServer;
import dev.yonder.internal.bootstrap.server.PmiService;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.status.RunningJob;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs one job from its start to the end of its last process. */
public final class Supervisor {
    private static final long SHUTDOWN_SECONDS = 5;
    private static final long OUTPUT_CHECK_MILLIS = 50;
    private static final Failure INTERRUPT = new Failure(Failure.INTERRUPTED, "interrupted; all ranks were ended");
    /** A process that holds all ranks must not join the launcher that may have started this one. */
    private static final Map<String, String> ALONE = Map.of(Setting.LAUNCHER.variable(), "none");

    private final Plan plan;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Outputs outputs;
    private final PmiService service;
    private final Verdict verdict;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean interrupted;
    private @Nullable Recall recall;

    private Supervisor(Plan plan, OutputStream standardOutput) {
        this.plan = plan;
        outputs = new Outputs(standardOutput, events::add);
        service = new PmiService(plan.processes(), false, new RankRequests());
        verdict = new Verdict(plan, service, outputs::say);
    }

    private final class RankRequests implements PmiService.Owner {
        @Override
        public void aborted(int rank, int status, String reason) {
            events.add(new Event.Aborted(rank, status, reason));
        }

        @Override
        public void evicted(int rank) {
            events.add(new Event.Evicted(rank));
        }

        @Override
        public void replacedTooLate() {
            events.add(new Event.ReplacedTooLate());
        }

        @Override
        public boolean replacesRanks() {
            return plan.restarts() > 0;
        }
    }

    /** Runs the job, tells the user why if it failed, and returns the exit status. */
    public static int run(Plan plan) {
        // System.out would hide that its reader has gone.
        return run(plan, new FileOutputStream(FileDescriptor.out));
    }

    /** The same, with the ranks' standard output going to the given stream. */
    public static int run(Plan plan, OutputStream standardOutput) {
        return new Supervisor(plan, standardOutput).runToEnd();
    }

    private int runToEnd() {
        Thread hook = new Thread(this::onShutdown, "yonder-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
        try (PmiServer server = new PmiServer(
                        plan.processes(), service, why -> events.add(new Event.Stopped(new Failure(1, why))));
                Processes processes = new Processes(plan, outputs, events::add)) {
            plan.timeout().ifPresent(this::stopAfter);
            startAll(server, processes);
            // The handler comes after the start, which it would delay.
            try (var _ = SignalHandling.of("USR1", processes::warn)) {
                watch(server, processes);
                processes.end().forEach(verdict::endedMeanwhile);
            }
            int status = conclude(processes.drain());
            if (status == 0) {
                processes.spareChildren();
            }
            return status;
        } catch (IOException e) {
            return report(new Failure(1, "cannot run the job: " + e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return report(INTERRUPT);
        } finally {
            finished.complete(true);
            removeHook(hook);
        }
    }

    private void startAll(PmiServer server, Processes processes) {
        for (int rank = 0; rank < plan.processes() && !verdict.isEnding(); rank++) {
            start(rank, server, processes);
            for (Event event = events.poll(); event != null; event = events.poll()) {
                act(event, server, processes);
            }
        }
    }

    private void start(int rank, PmiServer server, Processes processes) {
        try {
            processes.start(
                    rank, plan.threaded() ? ALONE : server.invitation(rank).variables());
        } catch (IOException e) {
            verdict.accept(new Event.Stopped(new Failure(1, "cannot start rank " + rank + ": " + explain(e))));
        }
    }

    private void act(Event event, PmiServer server, Processes processes) {
        if (recall == null) {
            recall = interrupted ? null : verdict.recalls(event);
            if (recall == null) {
                actOnOneRank(event, server, processes);
                return;
            }
            Arrays.stream(recall.running()).forEach(processes::kill);
        } else if (event instanceof Event.Exited exit) {
            recall.ended(exit.rank());
        } else if (event instanceof Event.Stopped) {
            verdict.accept(event);
        }
        if (recall.isOver()) {
            recall = null;
            service.startOver();
            startAll(server, processes);
        }
    }

    private void actOnOneRank(Event event, PmiServer server, Processes processes) {
        switch (event) {
            case Event.Exited(int rank, int status)
            when !interrupted && verdict.replaces(rank, status) -> start(rank, server, processes);
            case Event.Evicted(int rank) when verdict.makesRoomFor(rank) -> processes.kill(rank);
            default -> verdict.accept(event);
        }
    }

    /** The JDK follows its reason with a page of guesses about its own installation. */
    private static String explain(IOException failure) {
        String reason = String.valueOf(failure.getMessage()).split("\n", 2)[0].strip();
        return reason.contains("Too many open files") ? reason + "; raise ulimit -n" : reason;
    }

    private void watch(PmiServer server, Processes processes) throws InterruptedException {
        for (long patience = verdict.patienceNanos(); patience > 0; patience = verdict.patienceNanos()) {
            Event event = events.poll(patience, TimeUnit.NANOSECONDS);
            if (event != null) {
                act(event, server, processes);
            }
        }
    }

    private void stopAfter(Duration timeout) {
        Event stop = new Event.Stopped(new Failure(Failure.TIMED_OUT, "timed out after " + Failure.seconds(timeout)));
        var _ = finished.copy()
                .completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        Thread.ofPlatform().daemon().name("yonder-timeout").start(() -> showStatus(stop));
                    }
                });
    }

    private void showStatus(Event afterwards) {
        try {
            BitSet lingering = service.lingering();
            RunningJob.statusOfChildren(lingering.isEmpty()).ifPresent(outputs::say);
            lingering.stream()
                    .forEach(rank -> outputs.say("rank " + rank + " has left the job, but its process has not ended"));
        } finally {
            events.add(afterwards);
        }
    }

    /**
     * Shows the cause behind the ranks' output, or ahead of it if the reader pauses, as a pager does. Such a reader is
     * waited for until the job is told to stop.
     */
    private int conclude(CompletableFuture<?> drained) {
        await(drained, outputs::isStalled);
        Optional<Failure> shown = failure();
        shown.map(Failure::message).ifPresent(outputs::say);
        if (!await(drained, () -> verdict.isStopped() && outputs.isStalled())) {
            outputs.say("dropped the output that its reader had not taken");
        }
        if (shown.isEmpty() && failure().isPresent()) {
            return report(failure().orElseThrow());
        }
        awaitSaid();
        return shown.map(Failure::status).orElse(0);
    }

    /** Ctrl-C reaches the ranks too, and their deaths are not the cause. */
    private Optional<Failure> failure() {
        return interrupted ? Optional.of(INTERRUPT) : verdict.failure();
    }

    private int report(Failure failure) {
        outputs.say(failure.message());
        awaitSaid();
        return failure.status();
    }

    private void awaitSaid() {
        await(outputs.said(), () -> verdict.isStopped() && outputs.err().isStalled());
    }

    /** Waits for output while no rank runs, and tells whether it is written. It may find its reader gone. */
    private boolean await(CompletableFuture<?> output, BooleanSupplier giveUp) {
        boolean written;
        do {
            written = output.handle((_, _) -> true)
                    .completeOnTimeout(false, OUTPUT_CHECK_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            for (Event event = events.poll(); event != null; event = events.poll()) {
                if (event instanceof Event.Stopped) {
                    verdict.accept(event);
                }
            }
        } while (!written && !giveUp.getAsBoolean());
        return written;
    }

    /** The wait is bounded because the output's reader may have stopped reading. */
    private void onShutdown() {
        interrupted = true;
        events.add(new Event.Stopped(INTERRUPT));
        finished.copy()
                .completeOnTimeout(
                        false, plan.grace().plusSeconds(SHUTDOWN_SECONDS).toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running, and has just been released.
        }
    }
}
