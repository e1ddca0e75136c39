package dev.yonder.internal.platform;

import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;

/** TCP keepalive probes, spread so that the kernel gives up on a silent host shortly before a timeout. */
public record Keepalive(long timeoutNanos) {
    private static final int LONGEST_SECONDS = 32767;

    /** A socket or a channel, which share no interface for this. */
    public interface Options {
        <T> void set(SocketOption<T> option, T value) throws IOException;
    }

    public void apply(Options socket) throws IOException {
        int seconds = Math.clamp(TimeUnit.NANOSECONDS.toSeconds(timeoutNanos), 1, LONGEST_SECONDS);
        int idleSeconds = Math.max(1, seconds / 3);
        int intervalSeconds = Math.max(1, seconds / 10);
        socket.set(ExtendedSocketOptions.TCP_KEEPIDLE, idleSeconds);
        socket.set(ExtendedSocketOptions.TCP_KEEPINTERVAL, intervalSeconds);
        socket.set(
                ExtendedSocketOptions.TCP_KEEPCOUNT, Math.max(1, (seconds * 9 / 10 - idleSeconds) / intervalSeconds));
        socket.set(StandardSocketOptions.SO_KEEPALIVE, true);
    }
}
