package dev.yonder.internal.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The launcher's standard output and error. Either may block for ever, so the supervisor writes to neither itself. */
final class LauncherOutputs {
    private final OutputSink out;
    private final OutputSink err;
    private CompletableFuture<?> said = CompletableFuture.completedFuture(null);

    LauncherOutputs(Consumer<LaunchEvent> events) {
        OutputSink.File first = new OutputSink.File();
        OutputSink.File second = mayBeOneFile() ? first : new OutputSink.File();
        // System.out swallows write errors, and would hide that the reader has closed the pipe.
        out = new OutputSink("standard output", new FileOutputStream(FileDescriptor.out), first, events);
        err = new OutputSink("standard error", new FileOutputStream(FileDescriptor.err), second, events);
    }

    OutputSink out() {
        return out;
    }

    OutputSink err() {
        return err;
    }

    /** Queues a message of the launcher's own behind the earlier ones. Never waits. */
    synchronized void say(String message) {
        said = said.thenRunAsync(
                () -> err.say(message),
                task -> Thread.ofPlatform().daemon().name("yonder-say").start(task));
    }

    /** Completes when the messages so far are written. */
    synchronized CompletableFuture<?> said() {
        return said;
    }

    /** Whether a reader has stopped reading. */
    boolean isStalled() {
        return out.isStalled() || err.isStalled();
    }

    private static boolean mayBeOneFile() {
        try {
            return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
        } catch (IOException unknown) {
            return true;
        }
    }
}
