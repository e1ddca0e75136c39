package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.server.PmiServer;
import dev.yonder.internal.bootstrap.server.PmiService;
import dev.yonder.internal.settings.Setting;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Runs one job from its start to the end of its last process. */
public final class Supervisor {
    private static final long SHUTDOWN_SECONDS = 5;
    private static final Failure INTERRUPT = new Failure(Failure.INTERRUPTED, "interrupted; all ranks were ended");
    /** A process that holds all ranks must not join the launcher that may have started this one. */
    private static final Map<String, String> ALONE = Map.of(Setting.LAUNCHER.variable(), "none");

    private final Plan plan;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Output out;
    private final Output err;
    private final PmiService service;
    private final Verdict verdict;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean interrupted;

    private Supervisor(Plan plan, OutputStream standardOutput) {
        this.plan = plan;
        Object lock = new Object();
        out = new Output("standard output", standardOutput, lock, events::add);
        err = new Output("standard error", new FileOutputStream(FileDescriptor.err), lock, events::add);
        service = new PmiService(
                plan.processes(), false, (rank, status, reason) -> events.add(new Event.Aborted(rank, status, reason)));
        verdict = new Verdict(plan, service, err::say);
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
                Processes processes = new Processes(plan, out, err, events::add)) {
            plan.timeout().ifPresent(this::stopAfter);
            startAll(server, processes);
            watch();
            processes.end();
            processes.drain();
            // The last output may have found its reader gone.
            events.stream().filter(Event.Stopped.class::isInstance).forEach(verdict::accept);
            // Ctrl-C reaches the ranks too, and their deaths are not the cause.
            return interrupted
                    ? report(INTERRUPT)
                    : verdict.failure().map(this::report).orElse(0);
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
            try {
                processes.start(
                        plan.threaded() ? ALONE : server.invitation(rank).variables());
            } catch (IOException e) {
                verdict.accept(new Event.Stopped(new Failure(1, "cannot start rank " + rank + ": " + e.getMessage())));
            }
            for (Event event = events.poll(); event != null; event = events.poll()) {
                verdict.accept(event);
            }
        }
    }

    private void watch() throws InterruptedException {
        for (long patience = verdict.patienceNanos(); patience > 0; patience = verdict.patienceNanos()) {
            Event event = events.poll(patience, TimeUnit.NANOSECONDS);
            if (event != null) {
                verdict.accept(event);
            }
        }
    }

    private void stopAfter(Duration timeout) {
        String seconds =
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
        Event stop = new Event.Stopped(new Failure(Failure.TIMED_OUT, "timed out after " + seconds + " s"));
        var _ = finished.copy()
                .completeOnTimeout(false, timeout.toNanos(), TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        events.add(stop);
                    }
                });
    }

    private int report(Failure failure) {
        err.say(failure.message());
        return failure.status();
    }

    /** The wait is bounded because the output's reader may have stopped reading. */
    private void onShutdown() {
        interrupted = true;
        events.add(new Event.Stopped(INTERRUPT));
        finished.copy()
                .completeOnTimeout(false, SHUTDOWN_SECONDS, TimeUnit.SECONDS)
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
