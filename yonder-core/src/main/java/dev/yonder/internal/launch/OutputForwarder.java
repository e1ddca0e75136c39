package dev.yonder.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;

/** Copies one stream of one rank to the launcher's output, in whole lines and without decoding them. */
final class OutputForwarder implements Runnable {
    /** Longer lines go out in pieces, so that a rank cannot fill the launcher's memory. */
    static final int LONGEST_LINE = 4 << 20;

    private static final Duration QUIET = Duration.ofSeconds(1);

    // This warning is filtered out. The JVM has no option to suppress it, and the user did not ask for the module.
    private static final byte[] INCUBATOR_WARNING =
            ("WARNING: Using incubator modules: " + RankFlags.VECTOR_MODULE + System.lineSeparator()).getBytes(UTF_8);

    private final InputStream input;
    private final OutputSink output;
    private final byte[] tag;
    private final boolean prompts;
    private final ByteArrayOutputStream ready = new ByteArrayOutputStream();
    private final Thread thread =
            Thread.ofPlatform().daemon().name("yonder-output").unstarted(this);
    private byte[] pending = new byte[1 << 14];
    private int length;
    private boolean atLineStart = true;
    private boolean expectWarning;
    private volatile boolean reading;
    private volatile long readingSince;
    private volatile boolean lingered;

    /** Once the rank has been gone for a second, the bytes that are left to read from the pipe; -1 until then. */
    private int last = -1;

    /** With {@code prompts}, an unfinished line goes out as soon as the rank pauses. */
    OutputForwarder(InputStream input, OutputSink output, String tag, boolean prompts, boolean expectWarning) {
        this.input = input;
        this.output = output;
        this.tag = tag.getBytes(UTF_8);
        this.prompts = prompts;
        this.expectWarning = expectWarning;
    }

    OutputForwarder start() {
        thread.start();
        return this;
    }

    /**
     * Waits until what the ended rank wrote is out, however slow our reader is. A child of the rank may keep the stream
     * open for ever, so a second after the rank's end only what is in the pipe is still taken.
     */
    void finish(long endedNanos) throws InterruptedException {
        while (!thread.join(QUIET.dividedBy(20))) {
            long now = System.nanoTime();
            lingered = now - endedNanos > QUIET.toNanos();
            if (lingered && reading && now - readingSince > QUIET.toNanos()) {
                forward(true);
                return;
            }
        }
    }

    @Override
    public void run() {
        byte[] chunk = new byte[1 << 14];
        try (input) {
            for (int count = read(chunk); count >= 0; count = read(chunk)) {
                accept(chunk, count, prompts && input.available() == 0);
            }
        } catch (IOException e) {
            output.say("lost the rest of a rank's output: " + e.getMessage());
        }
        forward(true);
    }

    private int read(byte[] chunk) throws IOException {
        if (lingered && last < 0) {
            last = input.available();
        }
        if (last == 0) {
            return -1;
        }
        readingSince = System.nanoTime();
        reading = true;
        int count = input.read(chunk);
        reading = false;
        if (last > 0) {
            last = Math.max(0, last - count);
        }
        return count;
    }

    private synchronized void accept(byte[] chunk, int count, boolean paused) {
        for (int index = 0; index < count; index++) {
            if (length == pending.length) {
                pending = Arrays.copyOf(pending, 2 * length);
            }
            pending[length++] = chunk[index];
            if (chunk[index] == '\n' || length == LONGEST_LINE) {
                takePending();
            }
        }
        forward(paused && !mayBeWarning());
    }

    private synchronized void forward(boolean unfinishedToo) {
        if (unfinishedToo && length > 0) {
            takePending();
        }
        if (ready.size() > 0) {
            output.write(this, ready.toByteArray(), ready.size());
            ready.reset();
        }
    }

    private void takePending() {
        if (length == INCUBATOR_WARNING.length && mayBeWarning()) {
            expectWarning = false;
        } else {
            if (atLineStart) {
                ready.writeBytes(tag);
            }
            ready.write(pending, 0, length);
            atLineStart = pending[length - 1] == '\n';
        }
        length = 0;
    }

    private boolean mayBeWarning() {
        return expectWarning
                && length <= INCUBATOR_WARNING.length
                && Arrays.equals(pending, 0, length, INCUBATOR_WARNING, 0, length);
    }
}
