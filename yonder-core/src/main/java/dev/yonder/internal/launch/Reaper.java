package dev.yonder.internal.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Kills the ranks if the launcher dies, even by {@code kill -9}. It is a shell that learns the ranks' process ids from
 * a pipe and acts when that pipe ends, so it also covers a rank that is stopped, has not joined yet or has left.
 * Without a shell, as on Windows, a rank ends when its PMI connection does.
 */
final class Reaper implements AutoCloseable {
    private static final Path SHELL = Path.of("/bin/sh");
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM
            live=' '
            while read -r change pid; do
              case $change$live in
                add*) live="$live$pid " ;;
                drop*" $pid "*) live="${live%% $pid *} ${live#* $pid }" ;;
              esac
            done
            [ "$live" = ' ' ] || kill -9 $live
            """;

    private final OutputStream pipe;
    private final Runnable awaitExit;

    Reaper() throws IOException {
        if (Files.isExecutable(SHELL)) {
            Process shell = new ProcessBuilder(SHELL.toString(), "-c", SCRIPT, "yonder-reaper")
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            pipe = shell.getOutputStream();
            awaitExit = () -> shell.onExit().join();
        } else {
            pipe = OutputStream.nullOutputStream();
            awaitExit = () -> {};
        }
    }

    void add(Process rank) throws IOException {
        tell("add", rank);
    }

    /** Forgets an ended rank, whose id the system may give to a stranger. */
    void drop(Process rank) {
        try {
            tell("drop", rank);
        } catch (IOException reaperGone) {
            // A reaper that is gone kills no one, so it has nothing to forget.
        }
    }

    @Override
    public synchronized void close() {
        try {
            pipe.close();
        } catch (IOException reaperGone) {
            // Closing only asks it to end.
        }
        awaitExit.run();
    }

    private synchronized void tell(String change, Process rank) throws IOException {
        pipe.write((change + " " + rank.pid() + "\n").getBytes(US_ASCII));
        pipe.flush();
    }
}
