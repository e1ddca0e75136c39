package dev.yonder.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of the launcher's two output streams, which all ranks write to without mixing their lines. */
final class Output {
    private final String name;
    private final OutputStream stream;
    private final Object lock;
    private final Consumer<Event> events;
    private @Nullable Object unfinishedBy;
    private boolean broken;

    /** The two outputs share {@code lock}, since they may be one pipe, where long writes interleave. */
    Output(String name, OutputStream stream, Object lock, Consumer<Event> events) {
        this.name = name;
        this.stream = stream;
        this.lock = lock;
        this.events = events;
    }

    /** Writes at least one byte. If another writer's line is unfinished, it is ended first. */
    void write(Object writer, byte[] bytes, int length) {
        synchronized (lock) {
            if (broken) {
                return;
            }
            try {
                if (unfinishedBy != null && !unfinishedBy.equals(writer)) {
                    stream.write('\n');
                }
                stream.write(bytes, 0, length);
                unfinishedBy = bytes[length - 1] == '\n' ? null : writer;
            } catch (IOException e) {
                broken = true;
                events.accept(new Event.Stopped(
                        new Failure(Failure.OUTPUT_CLOSED, "cannot write to " + name + ": " + e.getMessage())));
            }
        }
    }

    /** Writes a message of the launcher's own. */
    void say(String message) {
        byte[] line = ("yonder: " + message.stripTrailing() + "\n").getBytes(UTF_8);
        write(this, line, line.length);
    }
}
