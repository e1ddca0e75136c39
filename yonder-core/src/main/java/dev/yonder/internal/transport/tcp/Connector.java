package dev.yonder.internal.transport.tcp;

import dev.yonder.error.LimitExceededException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Opens one connection to a peer, racing its addresses as Happy Eyeballs does. It starts with the best address, and
 * adds the next whenever one fails or an inspection passes, so an address that never answers costs a tenth of a second.
 * The first to prove the job's secret wins.
 */
final class Connector {
    private final Lane lane;
    private final TcpLink link;
    private final @Nullable CloseReason ending;
    private final Deque<InetSocketAddress> waiting;
    private final List<ConnectHandshake> running = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final Map<InetSocketAddress, Long> firstDropNanos = new HashMap<>();

    /** Prepares to connect. With a close reason, the connection only delivers that reason and carries no data. */
    Connector(Lane lane, TcpLink link, List<InetSocketAddress> routes, @Nullable CloseReason ending) {
        this.lane = lane;
        this.link = link;
        this.ending = ending;
        waiting = new ArrayDeque<>(routes);
    }

    boolean isCommitted() {
        return running.stream().anyMatch(ConnectHandshake::isCommitted);
    }

    /** Starts one more attempt, or gives up if all have failed. */
    void advance() {
        while (!waiting.isEmpty()) {
            InetSocketAddress route = waiting.removeFirst();
            try {
                running.add(new ConnectHandshake(lane, this, route));
                return;
            } catch (LimitExceededException e) {
                waiting.addFirst(route);
                lane.outOfDescriptors(e);
                return;
            } catch (IOException e) {
                note(route, String.valueOf(e.getMessage()));
            }
        }
        if (running.isEmpty()) {
            link.unreachable("could not be reached over TCP; tried " + String.join(", ", failures));
        }
    }

    void inspect() {
        if (!waiting.isEmpty()) {
            advance();
        }
        List.copyOf(running).forEach(ConnectHandshake::inspect);
    }

    void cancel() {
        waiting.clear();
        running.forEach(ConnectHandshake::close);
        running.clear();
    }

    byte[] greet() {
        return lane.greet(link.rank, link.generation(), ending == null ? 0 : ending.code, link.isOnThisMachine());
    }

    /** The peer has proved itself at this attempt's address, so no other is needed. */
    void chose(ConnectHandshake attempt) {
        running.remove(attempt);
        cancel();
        running.add(attempt);
        link.foundAt(attempt.route);
    }

    void onReply(ConnectHandshake attempt, byte reply) {
        if (reply == HandshakeReply.AGAIN) {
            dropped(attempt);
        } else if (reply != HandshakeReply.ACCEPTED) {
            failed(attempt, "it holds rank " + lane.rank + " for dead");
        } else if (ending == null) {
            running.clear();
            attempt.release();
            link.connected(attempt.key, attempt.route, attempt.binding());
        } else {
            link.endingNoted();
        }
    }

    /** Retries after the other end hung up, which a rank does to a handshake that took too long. */
    void dropped(ConnectHandshake attempt) {
        long nowNanos = lane.clock.nanos();
        if (attempt.isCommitted()) {
            end(attempt);
            waiting.addFirst(attempt.route);
            advance();
        } else if (nowNanos - firstDropNanos.computeIfAbsent(attempt.route, route -> nowNanos) > lane.timeoutNanos) {
            failed(attempt, "it closed every connection during the handshake");
        } else {
            end(attempt);
            waiting.addLast(attempt.route);
        }
    }

    void failed(ConnectHandshake attempt, String reason) {
        end(attempt);
        note(attempt.route, reason);
        advance();
    }

    private void end(ConnectHandshake attempt) {
        running.remove(attempt);
        attempt.close();
    }

    private void note(InetSocketAddress route, String reason) {
        failures.add(route.getAddress().getHostAddress() + " port " + route.getPort() + " (" + reason + ")");
    }
}
