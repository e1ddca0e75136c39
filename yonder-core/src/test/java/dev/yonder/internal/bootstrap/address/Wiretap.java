package dev.yonder.internal.bootstrap.address;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.yonder.internal.security.TlsContext;
import dev.yonder.internal.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Forwards connections to a port on loopback, and keeps what passes in either direction. It can also meddle with that. */
public final class Wiretap implements AutoCloseable {
    private static final long NEVER = Long.MAX_VALUE;

    private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
    private final List<ByteArrayOutputStream> recordings = new CopyOnWriteArrayList<>();

    private final AtomicLong untilFlip = new AtomicLong(NEVER);
    private final AtomicLong untilCut = new AtomicLong(NEVER);
    private volatile int @Nullable [] clearBytes;

    public Wiretap(int port) throws IOException {
        Thread.startVirtualThread(() -> {
            while (!listener.isClosed()) {
                connectNext(port);
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Changes the lowest bit of one of the callers' bytes, after letting so many more pass. */
    public void flipAfter(long bytes) {
        untilFlip.set(bytes);
    }

    /** Closes the connection after so many more of the callers' bytes. */
    public void cutAfter(long bytes) {
        untilCut.set(bytes);
    }

    /** Passes on what each end says in the clear, then ends TLS towards both, and passes on what is inside. */
    public void interceptAfter(int callerBytes, int serverBytes) {
        clearBytes = new int[] {callerBytes, serverBytes};
    }

    /** One text for each connection. */
    public List<String> recordings() {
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
        try (caller;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            ByteArrayOutputStream recording = new ByteArrayOutputStream();
            recordings.add(recording);
            int[] clear = clearBytes;
            if (clear == null) {
                relay(caller, server, NEVER, NEVER, recording);
            } else {
                relay(caller, server, clear[0], clear[1], recording);
                TlsContext ownKey = new TlsContext(new Settings(Map.of()));
                relay(ownKey.socket(caller, false), ownKey.socket(server, true), NEVER, NEVER, recording);
            }
        } catch (IOException | InterruptedException notYetListening) {
            // The caller tries again.
        }
    }

    private void relay(
            Socket caller, Socket server, long callerBytes, long serverBytes, ByteArrayOutputStream recording)
            throws InterruptedException {
        Thread up = Thread.startVirtualThread(() -> copy(caller, server, true, callerBytes, recording));
        copy(server, caller, false, serverBytes, recording);
        up.join();
    }

    /** Copies so many bytes, or passes on the end that comes first. */
    private void copy(Socket from, Socket to, boolean ofCaller, long bytes, ByteArrayOutputStream recording) {
        byte[] buffer = new byte[4096];
        try {
            to.setTcpNoDelay(true);
            for (long left = bytes; left > 0; ) {
                int count = from.getInputStream().read(buffer, 0, (int) Math.min(left, buffer.length));
                int passing = ofCaller && count > 0 ? meddle(buffer, count) : Math.max(count, 0);
                recording.write(buffer, 0, passing);
                to.getOutputStream().write(buffer, 0, passing);
                if (passing != count) {
                    throw new EOFException();
                }
                left -= count;
            }
        } catch (IOException ended) {
            try {
                to.shutdownOutput();
            } catch (IOException closedAlready) {
                // That end knows.
            }
        }
    }

    /** Gives the number of the bytes that may pass. */
    private int meddle(byte[] buffer, int count) {
        long flipAt = untilFlip.getAndAdd(-count);
        if (flipAt >= 0 && flipAt < count) {
            buffer[(int) flipAt] ^= 1;
        }
        return Math.clamp(untilCut.getAndAdd(-count), 0, count);
    }
}
