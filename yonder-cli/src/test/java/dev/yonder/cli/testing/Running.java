package dev.yonder.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A started {@link Command}. Its waits end at the test's time limit, and closing it kills what is left of it. */
public final class Running implements AutoCloseable {
    private final Process process;
    private final StringBuilder out = new StringBuilder();
    private final StringBuilder err = new StringBuilder();
    private int openStreams = 2;

    Running(Process process) {
        this.process = process;
        Thread.ofPlatform().daemon().start(() -> collect(process.getInputStream(), out));
        Thread.ofPlatform().daemon().start(() -> collect(process.getErrorStream(), err));
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Waits for a whole line of standard output that starts so, and returns the rest of it. */
    public String awaitLine(String start) {
        await(() -> !linesStarting(start).isEmpty());
        return linesStarting(start).getFirst().substring(start.length());
    }

    /** Waits until standard output holds the text, even in an unfinished line. */
    public void awaitText(String text) {
        await(() -> out.indexOf(text) >= 0);
    }

    /** Waits until a part of standard error matches. */
    public void awaitError(Pattern pattern) {
        await(() -> pattern.matcher(err).find());
    }

    public void type(String text) {
        try {
            process.getOutputStream().write(text.getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the input and waits for the exit. */
    public Outcome finish() {
        try {
            process.getOutputStream().close();
            await(() -> openStreams == 0);
            return outcome(process.waitFor());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("did not end: " + outcome(-1), e);
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    private synchronized Outcome outcome(int status) {
        return new Outcome(status, out.toString(), err.toString());
    }

    private synchronized List<String> linesStarting(String start) {
        return out.substring(0, out.lastIndexOf("\n") + 1)
                .lines()
                .filter(line -> line.startsWith(start))
                .toList();
    }

    private synchronized void await(BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                if (openStreams == 0) {
                    throw new AssertionError("ended without the awaited output: " + outcome(-1));
                }
                wait();
            }
        } catch (InterruptedException e) {
            throw new AssertionError("still running: " + outcome(-1), e);
        }
    }

    private void collect(InputStream stream, StringBuilder text) {
        char[] chunk = new char[8192];
        try (Reader reader = new InputStreamReader(stream, UTF_8)) {
            for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
                append(text, new String(chunk, 0, count), 0);
            }
            append(text, "", 1);
        } catch (IOException e) {
            append(text, e.toString(), 1);
        }
    }

    private synchronized void append(StringBuilder text, String more, int endedStreams) {
        text.append(more);
        openStreams -= endedStreams;
        notifyAll();
    }
}
