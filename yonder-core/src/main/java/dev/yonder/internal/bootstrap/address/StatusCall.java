package dev.yonder.internal.bootstrap.address;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.bootstrap.pmi.Pipe;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import dev.yonder.internal.observe.status.Formatting;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

/**
 * Both ends of {@code yonder status} at a job's address, on a connection that has proved the secret.
 *
 * <pre>
 * asker     cmd=status
 * member    cmd=job text=TITLE     for each job, followed by
 *           cmd=line text=TEXT     for each of its lines
 *           cmd=end
 * </pre>
 */
public final class StatusCall {
    /**
     * A member waits only a few seconds for its peers, so this limit is reached only if the member is paused while it
     * answers.
     */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int LONGEST_TEXT = 10_000;

    private StatusCall() {}

    /** Asks for the status of the job whose address and secret are in the settings. */
    public static List<String> ask(Settings settings) {
        String address = settings.text(Setting.RENDEZVOUS_ADDRESS);
        String secret = settings.text(Setting.RENDEZVOUS_SECRET);
        RendezvousDialer dialer =
                new RendezvousDialer(RendezvousAddress.forNewcomers(address, secret, false), secret, settings);
        List<String> lines;
        try {
            lines = dialer.callOnce(pipe -> readInTime(pipe, address));
        } catch (YonderException e) {
            throw e.getCause() instanceof ProtocolException refusal
                    ? new YonderException("cannot ask the job at " + address + ": " + refusal.getMessage(), e)
                    : e;
        }
        if (lines == null) {
            throw new YonderException("no job answers at " + address + "; tried " + dialer.faults());
        }
        return lines;
    }

    private static List<String> readInTime(Pipe pipe, String address) throws IOException {
        try (PmiStream stream = new PmiStream(pipe)) {
            List<String> lines = BackgroundTask.await(
                    BackgroundTask.start("yonder-status-call", () -> read(stream, address)), PATIENCE.toNanos());
            if (lines == null) {
                throw new IOException("it has not answered in " + PATIENCE.toSeconds() + " s");
            }
            return lines;
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    private static List<String> read(PmiStream stream, String address) throws IOException {
        stream.write(PmiLine.of("status"));
        List<String> lines = new ArrayList<>();
        for (PmiLine line = stream.read(); line != null; line = stream.read()) {
            switch (line.command()) {
                case "job" -> lines.add(Formatting.printable("job at " + address + ": " + line.text("text")));
                case "line" -> lines.add(Formatting.printable(line.text("text")));
                case "end" -> {
                    return lines.isEmpty() ? List.of("job at " + address + ": has just ended") : lines;
                }
                default -> throw new ProtocolException("it runs another release of Yonder");
            }
        }
        throw new IOException("it hung up");
    }

    static void answer(PmiStream stream, List<List<String>> jobs) throws IOException {
        for (List<String> lines : jobs) {
            String command = "job";
            for (String text : lines) {
                stream.write(PmiLine.of(command)
                        .withText("text", text.substring(0, Math.min(text.length(), LONGEST_TEXT))));
                command = "line";
            }
        }
        stream.write(PmiLine.of("end"));
    }
}
