package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.server.PmiServer;
import dev.yonder.internal.bootstrap.server.PmiService;
import dev.yonder.internal.observe.status.RunningJob;
import dev.yonder.internal.settings.Setting;
import java.io.IOException;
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
    private static final JobFailure INTERRUPT =
            new JobFailure(JobFailure.INTERRUPTED, "interrupted; all ranks were ended");
    /** A process that holds all ranks must not join the launcher that may have started this one. */
    private static final Map<String, String> ALONE = Map.of(Setting.LAUNCHER.variable(), "none");

    private final LaunchPlan plan;
    private final BlockingQueue<LaunchEvent> events = new LinkedBlockingQueue<>();
    private final LauncherOutputs outputs;
    private final PmiService service;
    private final JobOutcome outcome;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean interrupted;
    private @Nullable FullRestart fullRestart;

    private Supervisor(LaunchPlan plan) {
        this.plan = plan;
        outputs = new LauncherOutputs(events::add);
        service = new PmiService(plan.processes(), false, new RankRequests());
        outcome = new JobOutcome(plan, service, outputs::say);
    }

    private final class RankRequests implements PmiService.Owner {
        @Override
        public void aborted(int rank, int status, String reason) {
            events.add(new LaunchEvent.Aborted(rank, status, reason));
        }

        @Override
        public void evicted(int rank) {
            events.add(new LaunchEvent.Evicted(rank));
        }

        @Override
        public void replacedTooLate() {
            events.add(new LaunchEvent.ReplacedTooLate());
        }

        @Override
        public boolean replacesRanks() {
            return plan.restarts() > 0;
        }
    }

    /** Runs the job, tells the user why if it failed, and returns the exit status. */
    public static int run(LaunchPlan plan) {
        return new Supervisor(plan).runToEnd();
    }

    private int runToEnd() {
        Thread hook = new Thread(this::onShutdown, "yonder-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
        try (PmiServer server = new PmiServer(
                        plan.processes(), service, why -> events.add(new LaunchEvent.Stopped(new JobFailure(1, why))));
                RankProcesses processes = new RankProcesses(plan, outputs, events::add)) {
            plan.timeout().ifPresent(this::stopAfter);
            startAll(server, processes);
            // Installing the signal handler is slow, so it comes after the ranks have started.
            try (var _ = SignalHandling.of("USR1", processes::warn)) {
                watch(server, processes);
                processes.end().forEach(outcome::endedMeanwhile);
            }
            int status = conclude(processes.drain());
            if (status == 0) {
                processes.spareChildren();
            }
            return status;
        } catch (IOException e) {
            return report(new JobFailure(1, "cannot run the job: " + e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return report(INTERRUPT);
        } finally {
            finished.complete(true);
            removeHook(hook);
        }
    }

    private void startAll(PmiServer server, RankProcesses processes) {
        for (int rank = 0; rank < plan.processes() && !outcome.isEnding(); rank++) {
            start(rank, server, processes);
            for (LaunchEvent event = events.poll(); event != null; event = events.poll()) {
                act(event, server, processes);
            }
        }
    }

    private void start(int rank, PmiServer server, RankProcesses processes) {
        try {
            processes.start(
                    rank, plan.threaded() ? ALONE : server.credentials(rank).variables());
        } catch (IOException e) {
            outcome.accept(new LaunchEvent.Stopped(new JobFailure(1, "cannot start rank " + rank + ": " + explain(e))));
        }
    }

    private void act(LaunchEvent event, PmiServer server, RankProcesses processes) {
        if (fullRestart == null) {
            fullRestart = interrupted ? null : outcome.restartsAll(event);
            if (fullRestart == null) {
                actOnOneRank(event, server, processes);
                return;
            }
            Arrays.stream(fullRestart.running()).forEach(processes::kill);
        } else if (event instanceof LaunchEvent.Exited exit) {
            fullRestart.ended(exit.rank());
        } else if (event instanceof LaunchEvent.Stopped) {
            outcome.accept(event);
        }
        if (fullRestart.isOver()) {
            fullRestart = null;
            service.startOver();
            startAll(server, processes);
        }
    }

    private void actOnOneRank(LaunchEvent event, PmiServer server, RankProcesses processes) {
        switch (event) {
            case LaunchEvent.Exited(int rank, int status)
            when !interrupted && outcome.replaces(rank, status) -> start(rank, server, processes);
            case LaunchEvent.Evicted(int rank) when outcome.killsToReplace(rank) -> processes.kill(rank);
            default -> outcome.accept(event);
        }
    }

    /** Keeps the first line of the JDK's message. The rest is a page of guesses about the JDK's installation. */
    private static String explain(IOException failure) {
        String reason = String.valueOf(failure.getMessage()).split("\n", 2)[0].strip();
        return reason.contains("Too many open files") ? reason + "; raise ulimit -n" : reason;
    }

    private void watch(PmiServer server, RankProcesses processes) throws InterruptedException {
        for (long patience = outcome.patienceNanos(); patience > 0; patience = outcome.patienceNanos()) {
            LaunchEvent event = events.poll(patience, TimeUnit.NANOSECONDS);
            if (event != null) {
                act(event, server, processes);
            }
        }
    }

    private void stopAfter(Duration timeout) {
        LaunchEvent stop = new LaunchEvent.Stopped(
                new JobFailure(JobFailure.TIMED_OUT, "timed out after " + JobFailure.seconds(timeout)));
        var _ = finished.copy()
                .completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        Thread.ofPlatform().daemon().name("yonder-timeout").start(() -> showStatus(stop));
                    }
                });
    }

    private void showStatus(LaunchEvent afterwards) {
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
     * Waits for the ranks' output, prints the cause of a failure after it, and returns the exit status. If the reader
     * stalls, as a pager does, the cause is printed first. Such a reader is waited for until the job is told to stop.
     */
    private int conclude(CompletableFuture<?> drained) {
        await(drained, outputs::isStalled);
        Optional<JobFailure> shown = failure();
        shown.map(JobFailure::message).ifPresent(outputs::say);
        if (!await(drained, () -> outcome.isStopped() && outputs.isStalled())) {
            outputs.say("dropped the output that its reader had not taken");
        }
        if (shown.isEmpty() && failure().isPresent()) {
            return report(failure().orElseThrow());
        }
        awaitSaid();
        return shown.map(JobFailure::status).orElse(0);
    }

    /** The failure to report. Ctrl-C also kills the ranks, so after it their deaths are not the cause. */
    private Optional<JobFailure> failure() {
        return interrupted ? Optional.of(INTERRUPT) : outcome.failure();
    }

    private int report(JobFailure failure) {
        outputs.say(failure.message());
        awaitSaid();
        return failure.status();
    }

    private void awaitSaid() {
        await(outputs.said(), () -> outcome.isStopped() && outputs.err().isStalled());
    }

    /**
     * Waits for output after the ranks have ended, and returns whether it was written. Stop events, such as a closed
     * output, are still handled meanwhile.
     */
    private boolean await(CompletableFuture<?> output, BooleanSupplier giveUp) {
        boolean written;
        do {
            written = output.handle((_, _) -> true)
                    .completeOnTimeout(false, OUTPUT_CHECK_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            for (LaunchEvent event = events.poll(); event != null; event = events.poll()) {
                if (event instanceof LaunchEvent.Stopped) {
                    outcome.accept(event);
                }
            }
        } while (!written && !giveUp.getAsBoolean());
        return written;
    }

    /** The wait is bounded because the output's reader may have stopped reading. */
    private void onShutdown() {
        interrupted = true;
        events.add(new LaunchEvent.Stopped(INTERRUPT));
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
