package dev.yonder.internal.transport.tcp;

import dev.yonder.error.LimitExceededException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a peer's host is still up. TCP keepalive cannot always tell, because it is suspended while a socket
 * has unsent or unacknowledged data. So after a write with no answer, this opens a second connection to the peer's
 * listener and sends nothing. The peer's kernel accepts it even if the process is paused, and keepalive runs on it. A
 * running peer drops it, as it does any connection that stays silent.
 */
final class HostProbe {
    private static final long LATEST_REFUSAL_NANOS = 20_000_000_000L;

    private final Lane lane;
    private final InetSocketAddress listener;
    private @Nullable SocketChannel probe;
    private boolean probing;
    private boolean hasConnected;
    private boolean unconfirmed = true;
    private long sinceNanos;

    HostProbe(Lane lane, InetSocketAddress listener) {
        this.lane = lane;
        this.listener = listener;
        sinceNanos = lane.clock.nanos();
    }

    /** Takes what happened since the last inspection, and says whether the host has been silent for too long. */
    boolean isSilent(boolean sent, boolean heard) {
        // What we hear may have left the peer before our last write, so it does not confirm that.
        unconfirmed |= sent || (heard && probing);
        if (heard) {
            answered();
        } else if (!probing && unconfirmed && elapsedNanos() >= lane.timeoutNanos / 3) {
            probing = true;
            unconfirmed = false;
            sinceNanos = lane.clock.nanos();
        }
        return probing && probeFails();
    }

    void probeAtOnce() {
        probing = true;
    }

    /** Whether any probe has got through. */
    boolean hasConnected() {
        return hasConnected;
    }

    void close() {
        if (probe != null) {
            Sockets.close(probe);
            probe = null;
        }
    }

    private boolean probeFails() {
        boolean connected = false;
        try {
            if (probe == null) {
                probe = lane.sockets.connect(listener);
            }
            connected = probe.finishConnect();
            hasConnected |= connected;
            if (connected && probe.read(ByteBuffer.allocate(1)) != 0) {
                answered();
            }
        } catch (LimitExceededException e) {
            // A lack of descriptors here says nothing about the peer.
            unconfirmed = true;
            answered();
        } catch (IOException e) {
            close();
            if (Sockets.isReset(e) || isRefusal(e)) {
                answered();
            } else if (connected) {
                return true;
            }
        }
        return probing && !connected && elapsedNanos() > lane.timeoutNanos / 2;
    }

    /** Tells a refusal from a connect timeout by the time taken, because the JDK throws the same class for both. */
    private boolean isRefusal(IOException failure) {
        return failure instanceof ConnectException && elapsedNanos() < LATEST_REFUSAL_NANOS;
    }

    private void answered() {
        close();
        probing = false;
        sinceNanos = lane.clock.nanos();
    }

    private long elapsedNanos() {
        return lane.clock.nanos() - sinceNanos;
    }
}
