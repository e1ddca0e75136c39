package dev.yonder.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of the launcher's two output streams, which all ranks write to without mixing their lines. */
final class OutputSink {
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String name;
    private final OutputStream stream;
    private final File file;
    private final Consumer<LaunchEvent> events;
    private @Nullable Object unfinishedBy;
    private boolean broken;

    /** Where an output ends up, and the lock for it. Both outputs may be one pipe, in which long writes interleave. */
    static final class File {
        private volatile boolean writing;
        private volatile long writingSince;
    }

    OutputSink(String name, OutputStream stream, File file, Consumer<LaunchEvent> events) {
        this.name = name;
        this.stream = stream;
        this.file = file;
        this.events = events;
    }

    /** Writes at least one byte. If another writer's line is unfinished, it is ended first. */
    void write(Object writer, byte[] bytes, int length) {
        synchronized (file) {
            if (broken) {
                return;
            }
            file.writingSince = System.nanoTime();
            file.writing = true;
            try {
                if (unfinishedBy != null && !unfinishedBy.equals(writer)) {
                    stream.write('\n');
                }
                stream.write(bytes, 0, length);
                unfinishedBy = bytes[length - 1] == '\n' ? null : writer;
            } catch (IOException e) {
                broken = true;
                events.accept(new LaunchEvent.Stopped(
                        new JobFailure(JobFailure.OUTPUT_CLOSED, "cannot write to " + name + ": " + e.getMessage())));
            } finally {
                file.writing = false;
            }
        }
    }

    /** Whether one write has been waiting for the reader for a second. */
    boolean isStalled() {
        return file.writing && System.nanoTime() - file.writingSince > STALL_NANOS;
    }

    /** Writes a message of the launcher's own. */
    void say(String message) {
        byte[] line = ("yonder: " + message.stripTrailing() + "\n").getBytes(UTF_8);
        write(this, line, line.length);
    }
}
