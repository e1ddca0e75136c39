package dev.yonder.internal.bootstrap.address;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import dev.yonder.internal.platform.ThreadSet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A leader connection over an authenticated PMI stream.
 *
 * <pre>
 * newcomer    cmd=apply ranks=N
 * member      cmd=lobby version=V
 * either      cmd=part bytes=BASE64 [more=1]     a message, or a part of one
 * </pre>
 */
class StreamLeaderConnection extends LeaderConnection {
    /** The version of this framing, and of the messages that it carries. */
    static final int VERSION = 1;

    private static final int PART_BYTES = 1 << 16;

    private final ThreadSet writers = new ThreadSet();

    // A paused peer reads nothing, so a write may block. A separate thread therefore does the writing.
    private final Executor writer = writers.serialExecutor("yonder-lobby-write");

    private @Nullable PmiStream stream;
    private boolean closed;

    /** Serves a newcomer's connection on the calling thread, until it ends. */
    static void serve(PmiLine application, PmiStream stream, AdmissionQueue admissionQueue) throws IOException {
        int ranks = application.number("ranks");
        if (ranks > 0) {
            stream.write(PmiLine.of("lobby").with("version", VERSION));
            StreamLeaderConnection connection = new StreamLeaderConnection();
            connection.attach(stream);
            admissionQueue.add(ranks, connection);
            connection.readAll(stream);
        }
    }

    final synchronized void attach(PmiStream connected) {
        stream = connected;
        if (closed) {
            close();
        }
    }

    final void readAll(PmiStream connected) {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try (connected) {
            for (PmiLine part = connected.read(); part != null; part = connected.read()) {
                message.writeBytes(Base64.getUrlDecoder().decode(part.field("bytes")));
                if (!part.has("more")) {
                    arrived(message.toByteArray());
                    message.reset();
                }
            }
        } catch (IOException | YonderException | IllegalArgumentException broken) {
            // However the connection has ended, both leaders start the admission over.
        } finally {
            ended(null);
            writers.awaitEnd();
        }
    }

    @Override
    public final synchronized void send(byte[] message) {
        PmiStream connected = stream;
        if (connected != null) {
            writer.execute(() -> write(connected, message));
        }
    }

    private void write(PmiStream connected, byte[] message) {
        try {
            for (int start = 0; start < message.length; start += PART_BYTES) {
                int end = Math.min(message.length, start + PART_BYTES);
                PmiLine part = PmiLine.of("part")
                        .with("bytes", Base64.getUrlEncoder().encodeToString(Arrays.copyOfRange(message, start, end)));
                connected.write(end < message.length ? part.with("more", 1) : part);
            }
        } catch (IOException broken) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (stream != null) {
                stream.close();
            }
        } catch (IOException alreadyBroken) {
            // The other end sees the connection end either way.
        }
    }
}
