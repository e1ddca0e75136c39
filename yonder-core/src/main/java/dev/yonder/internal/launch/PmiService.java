package dev.yonder.internal.launch;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.bootstrap.common.Exchange;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's side of PMI-1. A process may join again after it has left; the n-th visits of all ranks form one
 * round, with keys and fences of its own.
 */
final class PmiService {
    private static final int MOST_RANKS_NAMED = 16;

    private final int size;
    private final Consumer<Event> events;
    private final int[] visits;
    private final Map<Integer, Round> rounds = new HashMap<>();
    private final Map<Integer, Visit> joined = new HashMap<>();
    private final Map<Integer, String> exits = new LinkedHashMap<>();
    private final Map<Integer, String> deaths = new LinkedHashMap<>();

    private record Round(int number, Exchange exchange, BitSet left) {}

    private record Visit(int rank, Round round, PmiStream stream) {}

    PmiService(int size, Consumer<Event> events) {
        this.size = size;
        this.events = events;
        this.visits = new int[size];
    }

    /** Answers one rank until its stream ends. */
    void serve(int rank, PmiStream stream) throws IOException {
        if (stream.read() == null) {
            return;
        }
        Visit visit = begin(rank, stream);
        // A refused process hangs up first, or it would take the end of the stream for the launcher's death.
        for (PmiLine request = stream.read(); visit != null && request != null; request = stream.read()) {
            answer(visit, request);
        }
    }

    /** Whether the rank has joined and not left. */
    synchronized boolean isJoined(int rank) {
        return joined.containsKey(rank);
    }

    /** Fails the fences that need the rank and, unless it had left in good order, tells the others. */
    synchronized void exited(int rank, String cause) {
        exits.put(rank, cause);
        if (joined.remove(rank) != null || visits[rank] == 0) {
            deaths.put(rank, cause);
            joined.values().forEach(visit -> tellDeath(visit, rank, cause));
        }
        rounds.values().forEach(round -> round.exchange().lose(rank, cause));
    }

    private synchronized @Nullable Visit begin(int rank, PmiStream stream) throws IOException {
        PmiLine reply = PmiLine.of("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1);
        if (rank < 0 || rank >= size || isJoined(rank) || exits.containsKey(rank)) {
            stream.write(refuse(reply, "rank " + rank + " is not free: a process can be in one job at a time"));
            return null;
        }
        Visit visit = new Visit(rank, rounds.computeIfAbsent(visits[rank]++, this::newRound), stream);
        joined.put(rank, visit);
        stream.write(reply);
        deaths.forEach((dead, cause) -> tellDeath(visit, dead, cause));
        return visit;
    }

    private Round newRound(int number) {
        Exchange exchange = new Exchange(size);
        exits.forEach(exchange::lose);
        return new Round(number, exchange, new BitSet());
    }

    private synchronized void answer(Visit visit, PmiLine request) {
        Exchange exchange = visit.round().exchange();
        switch (request.command()) {
            case "get_maxes" ->
                send(
                        visit,
                        PmiLine.of("maxes")
                                .with("kvsname_max", 256)
                                .with("keylen_max", 64)
                                .with("vallen_max", 1024));
            case "get_appnum" -> send(visit, PmiLine.of("appnum").with("appnum", 0));
            case "get_universe_size" -> send(visit, PmiLine.of("universe_size").with("size", size));
            case "get_my_kvsname" -> send(visit, PmiLine.of("my_kvsname").with("kvsname", "yonder"));
            case "put" -> send(visit, put(exchange, request));
            case "get" -> send(visit, get(exchange, request));
            case "barrier_in" -> {
                var _ = exchange.arrive(visit.rank()).whenComplete((_, lost) -> send(visit, barrierOut(lost)));
            }
            case "barrier_give_up" -> send(visit, refuse(PmiLine.of("barrier_out"), name(exchange.missing())));
            case "abort" -> {
                String reason = request.has("reason") ? request.text("reason") : "no reason was given";
                events.accept(new Event.Aborted(visit.rank(), request.number("exitcode"), reason));
            }
            case "finalize" -> leave(visit);
            default -> send(visit, refuse(PmiLine.of("error"), "there is no command " + request.command()));
        }
    }

    private static PmiLine put(Exchange exchange, PmiLine request) {
        PmiLine reply = PmiLine.of("put_result");
        return exchange.put(request.field("key"), request.field("value")) ? reply : refuse(reply, "the key is taken");
    }

    private static PmiLine get(Exchange exchange, PmiLine request) {
        PmiLine reply = PmiLine.of("get_result");
        String value = exchange.get(request.field("key"));
        return value == null ? refuse(reply, "it was not published") : reply.with("value", value);
    }

    private static PmiLine barrierOut(@Nullable Throwable failure) {
        PmiLine reply = PmiLine.of("barrier_out");
        if (failure instanceof PeerFailedException lost) {
            return refuse(reply, String.valueOf(lost.getMessage())).with("lost", lost.rank());
        }
        return reply;
    }

    private void leave(Visit visit) {
        Round round = visit.round();
        joined.remove(visit.rank());
        round.exchange().lose(visit.rank(), "left");
        round.left().set(visit.rank());
        if (round.left().cardinality() == size) {
            rounds.remove(round.number());
        }
        send(visit, PmiLine.of("finalize_ack"));
    }

    private static String name(BitSet missing) {
        String ranks = missing.stream()
                .limit(MOST_RANKS_NAMED)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", "));
        int more = missing.cardinality() - MOST_RANKS_NAMED;
        return (missing.cardinality() == 1 ? "rank " : "ranks ") + ranks + (more > 0 ? " and " + more + " more" : "")
                + " had not joined";
    }

    private static PmiLine refuse(PmiLine reply, String why) {
        return reply.with("rc", 1).withText("why", why);
    }

    private static void tellDeath(Visit visit, int rank, String cause) {
        send(visit, PmiLine.of("died").with("rank", rank).withText("cause", cause));
    }

    private static void send(Visit visit, PmiLine line) {
        try {
            visit.stream().write(line);
        } catch (IOException rankGone) {
            // Its exit is on the way, and says more.
        }
    }
}
