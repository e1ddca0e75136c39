package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.bootstrap.pmi.PmiCredentials;
import java.io.Console;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The processes of one job, and the threads that forward their output. */
final class RankProcesses implements AutoCloseable {
    private final LaunchPlan plan;
    private final LauncherOutputs outputs;
    private final Consumer<LaunchEvent> events;
    private final Reaper reaper;
    private final List<Process> started = new ArrayList<>();
    private final List<OutputForwarder> forwarders = new ArrayList<>();

    RankProcesses(LaunchPlan plan, LauncherOutputs outputs, Consumer<LaunchEvent> events) throws IOException {
        this.plan = plan;
        this.outputs = outputs;
        this.events = events;
        this.reaper = new Reaper();
    }

    /** Starts the next rank, or restarts one that has ended. Only rank 0 gets the launcher's standard input. */
    void start(int rank, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(plan.command().apply(rank));
        PmiCredentials.VARIABLES.forEach(builder.environment()::remove);
        builder.environment().putAll(variables);
        builder.environment()
                .put(
                        "YONDER_LAUNCHER_PID",
                        Long.toString(ProcessHandle.current().pid()));
        // A rank writes to a pipe, so it cannot tell by itself whether the launcher is on a terminal.
        boolean onTerminal = rank == 0 && isOnTerminal();
        builder.environment().compute("YONDER_TERMINAL", (_, _) -> onTerminal ? "1" : null);
        reaper.expect(builder);
        Process process = builder.redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.PIPE)
                .start();
        if (rank < started.size()) {
            started.set(rank, process);
        } else {
            started.add(process);
        }
        reaper.add(process);
        process.getOutputStream().close();
        String tag = plan.tagOutput() ? "[" + rank + "] " : "";
        boolean prompts = plan.processes() == 1 || onTerminal;
        forwarders.add(new OutputForwarder(process.getInputStream(), outputs.out(), tag, prompts, false).start());
        forwarders.add(new OutputForwarder(process.getErrorStream(), outputs.err(), tag, prompts, true).start());
        Thread.ofPlatform().daemon().name("yonder-rank-" + rank).start(() -> awaitExit(rank, process));
    }

    /** Ends a rank even if it is stopped. Its exit is reported as any other. */
    void kill(int rank) {
        // Process.destroyForcibly would also close the streams, and lose the last output.
        started.get(rank).toHandle().destroyForcibly();
    }

    /** Passes on SIGUSR1, by which a batch system warns a job of its end. */
    void warn() {
        reaper.warn();
    }

    /** Terminates the ranks that still run, and returns the exits of those that did not have to be killed. */
    List<LaunchEvent.Exited> end() throws InterruptedException {
        Termination termination = new Termination(started, plan.grace(), outputs::say);
        if (started.stream().noneMatch(Process::isAlive)) {
            return termination.run();
        }
        try (var _ = SignalHandling.of("INT", termination::hurry)) {
            return termination.run();
        }
    }

    /**
     * Lets the ranks' child processes live on. A job that succeeds may have started one on purpose, such as a viewer
     * for its result.
     */
    void spareChildren() {
        reaper.spareChildren();
    }

    /** Completes when the ended processes' output has been written. */
    CompletableFuture<?> drain() {
        long ended = System.nanoTime();
        return BackgroundTask.start("yonder-drain", () -> {
            for (OutputForwarder forwarder : forwarders) {
                forwarder.finish(ended);
            }
            return true;
        });
    }

    /** Anything that still runs is killed by the reaper. */
    @Override
    public void close() {
        started.stream().filter(process -> !process.isAlive()).forEach(reaper::drop);
        reaper.close();
    }

    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again when there is no terminal.
    private static boolean isOnTerminal() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }

    private void awaitExit(int rank, Process process) {
        try {
            int status = process.waitFor();
            reaper.drop(process);
            events.accept(new LaunchEvent.Exited(rank, status));
        } catch (InterruptedException e) {
            events.accept(new LaunchEvent.Stopped(new JobFailure(1, "the wait for rank " + rank + " was interrupted")));
        }
    }
}
