package dev.yonder.internal.transport.tcp;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.platform.Keepalive;
import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** Makes a lane's sockets, all non-blocking and with the same options. */
final class Sockets {
    private final @Nullable InetAddress source;
    private final Keepalive keepalive;
    private int sharedPort;

    Sockets(@Nullable InetAddress source, long timeoutNanos) {
        this.source = source;
        keepalive = new Keepalive(timeoutNanos);
    }

    /**
     * Starts to connect. A port that is bound before the connect serves that socket alone, whatever its target, so the
     * host's ranks would soon have used up the ephemeral ports. A bound lane therefore dials from one port while it can.
     *
     * @throws LimitExceededException if the process can have no more sockets, or the host has no port left
     */
    SocketChannel connect(InetSocketAddress target) throws IOException {
        if (sharedPort != 0) {
            try {
                return connect(target, sharedPort);
            } catch (BindException inUseForThisTarget) {
                sharedPort = 0;
            }
        }
        try {
            return connect(target, 0);
        } catch (BindException e) {
            // The same exception tells of a target for which this host has no source address.
            requireFreePort(target.getAddress());
            throw e;
        }
    }

    private SocketChannel connect(InetSocketAddress target, int port) throws IOException {
        SocketChannel channel = open(target.getAddress());
        try {
            configure(channel);
            // The kernel dials an address of this host from that same address.
            if (source != null && !source.equals(target.getAddress())) {
                channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
                channel.bind(new InetSocketAddress(source, port));
                sharedPort = ((InetSocketAddress) channel.getLocalAddress()).getPort();
            }
            channel.connect(target);
            return channel;
        } catch (IOException e) {
            close(channel);
            throw e;
        }
    }

    private void requireFreePort(InetAddress target) throws IOException {
        try (SocketChannel probe = open(target)) {
            probe.bind(null);
        } catch (BindException e) {
            throw new LimitExceededException("cannot open a TCP connection, since this host has no free port: widen"
                    + " net.ipv4.ip_local_port_range or lower yonder.tcp.connections");
        }
    }

    /** Buffer sizes are left alone: setting one would turn off the kernel's own tuning, which reaches further. */
    void configure(SocketChannel channel) throws IOException {
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        keepalive.apply(channel::setOption);
    }

    private SocketChannel open(InetAddress target) throws SocketException {
        if (source != null && !family(source).equals(family(target))) {
            throw new SocketException("this lane is bound to " + source.getHostAddress() + ", of the other IP version");
        }
        try {
            return SocketChannel.open(family(target));
        } catch (UnsupportedOperationException e) {
            throw new SocketException("this host has no IPv6", e);
        } catch (IOException e) {
            throw exhausted("open", e);
        }
    }

    static ProtocolFamily family(InetAddress address) {
        return address instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
    }

    static LimitExceededException exhausted(String action, IOException cause) {
        return new LimitExceededException("cannot " + action + " a TCP connection (" + cause.getMessage()
                + "): if no file descriptors are left, raise ulimit -n or lower yonder.tcp.connections");
    }

    /** Whether the other host's kernel answered with a reset. The JDK has no public exception class for that. */
    static boolean isReset(IOException failure) {
        return String.valueOf(failure.getMessage()).startsWith("Connection reset");
    }

    static void close(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // The descriptor is released anyway, and no resource that is closed here has unsent data.
        }
    }
}
