package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Only Linux answers on all of 127.0.0.0/8. */
@EnabledOnOs(OS.LINUX)
class SocketsTest {
    private static final InetAddress SOURCE = InetAddress.ofLiteral("127.0.0.2");
    private static final InetAddress TARGET = InetAddress.ofLiteral("127.0.0.1");

    @Test
    void aBoundLaneTakesAnotherPortOnlyForASecondConnectionToOnePeer() throws IOException {
        Sockets sockets = new Sockets(SOURCE, TimeUnit.SECONDS.toNanos(30));
        try (ServerSocket one = new ServerSocket(0, 2, TARGET);
                ServerSocket two = new ServerSocket(0, 2, TARGET);
                SocketChannel first = sockets.connect((InetSocketAddress) one.getLocalSocketAddress());
                SocketChannel second = sockets.connect((InetSocketAddress) two.getLocalSocketAddress());
                SocketChannel again = sockets.connect((InetSocketAddress) one.getLocalSocketAddress())) {
            assertThat(caller(one)).isEqualTo(first.getLocalAddress());
            assertThat(caller(two)).isEqualTo(second.getLocalAddress()).isEqualTo(first.getLocalAddress());
            assertThat(caller(one)).isEqualTo(again.getLocalAddress()).isNotEqualTo(first.getLocalAddress());
            assertThat(again.socket().getLocalAddress()).isEqualTo(SOURCE);
        }
    }

    private static SocketAddress caller(ServerSocket server) throws IOException {
        try (Socket accepted = server.accept()) {
            return accepted.getRemoteSocketAddress();
        }
    }
}
