package dev.yonder.internal.transport.tcp;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Ranks on loopback that one thread drives, with a clock that moves only when the test says so. */
final class Mesh implements AutoCloseable {
    static final byte[] SECRET = "the secret of the tests".getBytes(StandardCharsets.UTF_8);
    private static final long TICK_NANOS = 100_000_000;

    final List<Node> nodes = new ArrayList<>();
    private long nowNanos = System.nanoTime();

    Mesh(int size) {
        this(size, Map.of());
    }

    Mesh(int size, Map<Setting, String> options) {
        this(Collections.nCopies(size, new Settings(options)));
    }

    Mesh(List<Settings> byRank) {
        int size = byRank.size();
        for (int rank = 0; rank < size; rank++) {
            nodes.add(open(byRank.get(rank), rank, size, SECRET));
        }
        for (Node node : nodes) {
            for (int rank = 0; rank < size; rank++) {
                node.addresses.put(rank, node(rank).transport.address());
            }
        }
    }

    static Node open(Settings settings, int rank, int size, byte[] secret) {
        return new Node(
                TcpTransport.openLanes(settings, rank, size, secret, true).getFirst());
    }

    Node node(int rank) {
        return nodes.get(rank);
    }

    InetSocketAddress listener(int rank) {
        return new InetSocketAddress(
                InetAddress.getLoopbackAddress(),
                Endpoint.parse(node(rank).transport.address()).port());
    }

    /** Has one rank reach another through a port on loopback. */
    void detour(int from, int to, int port) {
        node(from).addresses.put(to, new Endpoint(port, List.of(LocalAddresses.loopback())).toString());
    }

    /** Sends, and drives all ranks until it has arrived. */
    void transfer(int from, int to, long bytes) {
        long expected = node(to).received(from) + node(from).unsent(to) + bytes;
        node(from).send(to, bytes);
        until(() -> node(to).received(from) == expected);
    }

    /** Drives the given ranks, or all if none is given. The others are as good as paused. */
    void until(BooleanSupplier done, Node... running) {
        while (!done.getAsBoolean()) {
            if (Thread.interrupted()) {
                throw new AssertionError("timed out with the deaths "
                        + nodes.stream().map(node -> node.deaths).toList());
            }
            orAll(running).forEach(Node::step);
        }
    }

    /** Like {@link #until}, while time passes as fast as the ranks can follow. */
    void tickUntil(BooleanSupplier done, Node... running) {
        until(
                () -> {
                    tick(1, running);
                    return done.getAsBoolean();
                },
                running);
    }

    /** Lets tenths of a second pass, each with an inspection and a poll that looks at every socket. */
    void tick(int ticks, Node... running) {
        for (int i = 0; i < ticks; i++) {
            nowNanos += TICK_NANOS;
            for (Node node : orAll(running)) {
                node.transport.inspect(nowNanos);
                node.transport.sleep(0);
                node.step();
            }
        }
    }

    @Override
    public void close() {
        nodes.forEach(node -> node.transport.close());
    }

    private List<Node> orAll(Node... running) {
        return running.length == 0 ? nodes : List.of(running);
    }
}
