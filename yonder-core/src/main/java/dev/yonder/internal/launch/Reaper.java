package dev.yonder.internal.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Kills what is left of a job that failed or whose launcher died, even by {@code kill -9}. It is a shell that learns the
 * ranks' process ids from a pipe and acts when that pipe ends, so it also covers a rank that is stopped, has not joined
 * yet or has left. Without a shell, as on Windows, a rank ends when its PMI connection does.
 *
 * <p>It never learns the id of a rank's child, or of a rank whose start was the launcher's last act. On Linux it finds
 * those in the launcher's process group, by a random variable that only this job's processes inherit.
 */
final class Reaper implements AutoCloseable {
    private static final Path SHELL = Path.of("/bin/sh");

    // A process shows its environment only once its exec is over, so one that was just starting gets a second look.
    // A /proc in which the shell does not find its own id belongs to another namespace, and its ids mean nothing here.
    private static final String SCRIPT = """
            trap '' HUP INT QUIT TERM USR1
            mark=$1 live=' ' starting= spared=
            while read -r change pid; do
              case $change$live in
                start*) starting=1 ;;
                add*) live="$live$pid " starting= ;;
                drop*" $pid "*) live="${live%% $pid *} ${live#* $pid }" ;;
                spare*) spared=1 ;;
                warn*) [ "$live" = ' ' ] || kill -s USR1 $live ;;
              esac
            done
            [ "$live" = ' ' ] || kill -9 $live
            [ -z "$spared" ] && read -r self _ _ _ group _ </proc/self/stat && [ "$self" = $$ ] || exit
            sweep() {
              found=
              for stat in $(grep -ls ") . [0-9]* $group " /proc/[0-9]*/stat); do
                pid=${stat#/proc/}
                grep -qs "$mark" "${stat%stat}environ" && kill -9 "${pid%/stat}" && found=1
              done
            }
            sweep
            [ -z "$starting" ] || sleep 1
            [ -z "$starting$found" ] || sweep
            """;

    /**
     * The variable that marks this job's processes. Its name is random, and not its value, so that the ranks of a
     * nested job carry both marks.
     */
    private final String mark = "YONDER_JOB_" + UUID.randomUUID().toString().replace("-", "");

    private final OutputStream pipe;
    private final Runnable awaitExit;

    Reaper() throws IOException {
        if (Files.isExecutable(SHELL)) {
            Process shell = new ProcessBuilder(SHELL.toString(), "-c", SCRIPT, "yonder-reaper", mark)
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

    /** Marks a rank that is about to be started, and then to be {@linkplain #add added}. */
    void expect(ProcessBuilder rank) throws IOException {
        rank.environment().put(mark, "1");
        tell("start");
    }

    void add(Process rank) throws IOException {
        tell("add " + rank.pid());
    }

    /** Forgets a rank that has ended, since the system may reuse its process id. */
    void drop(Process rank) {
        tellIfAlive("drop " + rank.pid());
    }

    /** Sends SIGUSR1 to the ranks, which Java cannot do itself. */
    void warn() {
        tellIfAlive("warn");
    }

    /** Lets the ranks' children live on. */
    void spareChildren() {
        tellIfAlive("spare");
    }

    @Override
    public synchronized void close() {
        try {
            pipe.close();
        } catch (IOException reaperGone) {
            // The shell has ended already, which is all that closing the pipe asks of it.
        }
        awaitExit.run();
    }

    private void tellIfAlive(String line) {
        try {
            tell(line);
        } catch (IOException reaperGone) {
            // The shell has ended, so it will kill no process and need not be told.
        }
    }

    private synchronized void tell(String line) throws IOException {
        pipe.write((line + "\n").getBytes(US_ASCII));
        pipe.flush();
    }
}
