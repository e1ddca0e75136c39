package dev.yonder.internal.launch;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.pmi.Admission;
import dev.yonder.internal.bootstrap.pmi.Invitation;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import dev.yonder.internal.bootstrap.pmi.SocketPipe;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;

/** Listens on loopback, and hands those who prove the job's secret to the {@link PmiService}. */
final class PmiServer implements AutoCloseable {
    /** Beyond this many silent strangers, the oldest is turned away. No clock does it: a rank may be paused. */
    static final int MOST_STRANGERS = 128;

    private final int size;
    private final PmiService service;
    private final Consumer<Event> events;
    private final SecureRandom random = new SecureRandom();
    private final String secret;
    private final ServerSocket listener;
    private final SequencedSet<Socket> unproven = new LinkedHashSet<>();
    private final Set<Socket> open = new HashSet<>();

    PmiServer(int size, PmiService service, Consumer<Event> events) throws IOException {
        this.size = size;
        this.service = service;
        this.events = events;
        byte[] bytes = new byte[32];
        random.nextBytes(bytes);
        secret = HexFormat.of().formatHex(bytes);
        listener = new ServerSocket(0, size + MOST_STRANGERS, Invitation.address());
        Thread.ofPlatform().daemon().name("yonder-pmi-accept").start(this::acceptAll);
    }

    Invitation invitation(int rank) {
        return new Invitation(listener.getLocalPort(), secret, rank, size);
    }

    @Override
    public synchronized void close() throws IOException {
        listener.close();
        for (Socket socket : open) {
            socket.close();
        }
    }

    private void acceptAll() {
        try {
            while (true) {
                Socket socket = listener.accept();
                arrived(socket);
                Thread.ofPlatform().daemon().name("yonder-pmi-serve").start(() -> serve(socket));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                events.accept(new Event.Stopped(new Failure(1, "cannot accept ranks: " + e.getMessage())));
            }
        }
    }

    private synchronized void arrived(Socket socket) throws IOException {
        open.add(socket);
        unproven.add(socket);
        if (unproven.size() > size + MOST_STRANGERS) {
            unproven.removeFirst().close();
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            int rank = new Admission(secret).admit(socket, random.nextLong());
            synchronized (this) {
                unproven.remove(socket);
            }
            service.serve(rank, new PmiStream(new SocketPipe(socket)));
        } catch (IOException | YonderException ended) {
            // A stranger is nobody's concern, and a rank that loses its line exits, which is reported.
        } finally {
            synchronized (this) {
                unproven.remove(socket);
                open.remove(socket);
            }
        }
    }
}
