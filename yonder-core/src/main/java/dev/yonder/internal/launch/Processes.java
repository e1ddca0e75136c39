package dev.yonder.internal.launch;

import dev.yonder.internal.bootstrap.common.Aside;
import dev.yonder.internal.bootstrap.pmi.Invitation;
import java.io.Console;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The processes of one job, and the threads that forward their output. */
final class Processes implements AutoCloseable {
    private static final long SHUTDOWN_HOOKS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Plan plan;
    private final Outputs outputs;
    private final Consumer<Event> events;
    private final Reaper reaper;
    private final List<Process> started = new ArrayList<>();
    private final List<Forwarder> forwarders = new ArrayList<>();

    Processes(Plan plan, Outputs outputs, Consumer<Event> events) throws IOException {
        this.plan = plan;
        this.outputs = outputs;
        this.events = events;
        this.reaper = new Reaper();
    }

    /** Starts the next rank. Only rank 0 has the launcher's standard input. */
    void start(Map<String, String> variables) throws IOException {
        int rank = started.size();
        ProcessBuilder builder = new ProcessBuilder(plan.command().apply(rank));
        Invitation.VARIABLES.forEach(builder.environment()::remove);
        builder.environment().putAll(variables);
        builder.environment()
                .put(
                        "YONDER_LAUNCHER_PID",
                        Long.toString(ProcessHandle.current().pid()));
        // A rank's output is a pipe, so it cannot find this out by itself.
        boolean onTerminal = rank == 0 && isOnTerminal();
        builder.environment().compute("YONDER_TERMINAL", (_, _) -> onTerminal ? "1" : null);
        reaper.expect(builder);
        Process process = builder.redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.PIPE)
                .start();
        started.add(process);
        reaper.add(process);
        process.getOutputStream().close();
        String tag = plan.tagOutput() ? "[" + rank + "] " : "";
        boolean prompts = plan.processes() == 1 || onTerminal;
        forwarders.add(new Forwarder(process.getInputStream(), outputs.out(), tag, prompts, false).start());
        forwarders.add(new Forwarder(process.getErrorStream(), outputs.err(), tag, prompts, true).start());
        Thread.ofPlatform().daemon().name("yonder-rank-" + rank).start(() -> awaitExit(rank, process));
    }

    /**
     * Ends whatever still runs, with its children: first by asking, so that shutdown hooks run, then by force.
     *
     * @return the exits of the ranks that took no force
     */
    List<Event.Exited> end() throws InterruptedException {
        List<Process> running = started.stream().filter(Process::isAlive).toList();
        List<ProcessHandle> children =
                running.stream().flatMap(Process::descendants).toList();
        // Process.destroy would also close the streams, and lose the last output.
        running.forEach(process -> process.toHandle().destroy());
        long deadline = System.nanoTime() + SHUTDOWN_HOOKS_NANOS;
        List<Event.Exited> unforced = new ArrayList<>();
        for (int rank = 0; rank < started.size(); rank++) {
            Process process = started.get(rank);
            if (process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                unforced.add(new Event.Exited(rank, process.exitValue()));
            } else {
                process.toHandle().destroyForcibly();
            }
        }
        children.forEach(ProcessHandle::destroyForcibly);
        for (Process process : running) {
            process.waitFor();
        }
        return unforced;
    }

    /** A job that succeeds may have started a process on purpose, such as a viewer for its result. */
    void spareChildren() {
        reaper.spareChildren();
    }

    /** Completes when the ended processes' output has been written. */
    CompletableFuture<?> drain() {
        long ended = System.nanoTime();
        return Aside.start("yonder-drain", () -> {
            for (Forwarder forwarder : forwarders) {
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
            events.accept(new Event.Exited(rank, status));
        } catch (InterruptedException e) {
            events.accept(new Event.Stopped(new Failure(1, "the wait for rank " + rank + " was interrupted")));
        }
    }
}
