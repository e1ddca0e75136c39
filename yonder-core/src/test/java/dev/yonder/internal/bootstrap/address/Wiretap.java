package dev.yonder.internal.bootstrap.address;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Forwards connections to a port on loopback, and keeps what passes in either direction. */
final class Wiretap implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    private final List<ByteArrayOutputStream> recordings = new CopyOnWriteArrayList<>();

    Wiretap(int port) throws IOException {
        Thread.startVirtualThread(() -> {
            while (!listener.isClosed()) {
                connectNext(port);
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** One text for each connection. */
    List<String> recordings() {
        return recordings.stream().map(bytes -> bytes.toString(ISO_8859_1)).toList();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void connectNext(int port) {
        try {
            Socket caller = listener.accept();
            Thread.startVirtualThread(() -> forward(caller, port));
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void forward(Socket caller, int port) {
        try (caller) {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
            ByteArrayOutputStream recording = new ByteArrayOutputStream();
            recordings.add(recording);
            Thread.startVirtualThread(() -> copy(caller, server, recording));
            copy(server, caller, recording);
        } catch (IOException notYetListening) {
            // The caller tries again.
        }
    }

    private static void copy(Socket from, Socket to, ByteArrayOutputStream recording) {
        byte[] buffer = new byte[4096];
        try (to) {
            InputStream input = from.getInputStream();
            for (int count = input.read(buffer); count > 0; count = input.read(buffer)) {
                recording.write(buffer, 0, count);
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException ended) {
            // The other direction has closed the sockets.
        }
    }
}
