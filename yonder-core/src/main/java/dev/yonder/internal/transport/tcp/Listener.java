package dev.yonder.internal.transport.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/** Accepts connections, and bounds the number and the age of those that have not yet proved the secret. */
final class Listener implements SocketSelector.Handler {
    static final int MOST_UNPROVEN = 128;
    private static final int ACCEPTS_PER_POLL = 16;
    private static final long LONGEST_HANDSHAKE_NANOS = 5_000_000_000L;

    private final Lane lane;
    private final ServerSocketChannel server;
    private final SelectionKey key;
    private final SequencedSet<AcceptHandshake> unproven = new LinkedHashSet<>();

    Listener(Lane lane, ServerSocketChannel server) throws IOException {
        this.lane = lane;
        this.server = server;
        key = lane.selector.register(server, SelectionKey.OP_ACCEPT, this);
    }

    @Override
    public void ready(int operations) {
        try {
            for (int i = 0; i < ACCEPTS_PER_POLL; i++) {
                SocketChannel channel = server.accept();
                if (channel == null) {
                    return;
                }
                admit(channel);
            }
        } catch (IOException e) {
            // The listener stays ready, so watching it would spin. The next inspection tries again.
            lane.selector.watch(key, 0);
            lane.outOfDescriptors(Sockets.exhausted("accept", e));
        }
    }

    void inspect() {
        lane.selector.watch(key, SelectionKey.OP_ACCEPT);
        long limitNanos = Math.min(LONGEST_HANDSHAKE_NANOS, lane.timeoutNanos);
        while (!unproven.isEmpty() && unproven.getFirst().ageNanos() > limitNanos) {
            unproven.getFirst().drop();
        }
    }

    void forget(AcceptHandshake admission) {
        unproven.remove(admission);
    }

    /** Closes the connections that have sent no greeting, to free descriptors. Tells whether there were any. */
    boolean dropSilent() {
        List<AcceptHandshake> silent = silent();
        silent.forEach(AcceptHandshake::drop);
        return !silent.isEmpty();
    }

    private List<AcceptHandshake> silent() {
        return unproven.stream().filter(admission -> !admission.hasGreeted()).toList();
    }

    private void admit(SocketChannel channel) {
        if (unproven.size() >= MOST_UNPROVEN) {
            List<AcceptHandshake> silent = silent();
            (silent.isEmpty() ? unproven.getFirst() : silent.getFirst()).drop();
        }
        try {
            AcceptHandshake admission = new AcceptHandshake(lane, this, channel);
            unproven.add(admission);
            admission.ready(SelectionKey.OP_READ);
        } catch (IOException e) {
            Sockets.close(channel);
        }
    }
}
