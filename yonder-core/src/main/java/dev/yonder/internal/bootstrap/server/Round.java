package dev.yonder.internal.bootstrap.server;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.common.Exchange;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The keys and fences of one job at a {@link PmiService}, whose monitor guards it. */
final class Round {
    private static final int MOST_RANKS_NAMED = 16;

    private final int number;
    private final int size;
    private final Exchange exchange;
    private final BitSet left = new BitSet();
    private final BitSet evicted = new BitSet();
    private final Map<String, Integer> ranksByCores = new HashMap<>();
    private boolean hasReplacement;

    Round(int number, int size) {
        this.number = number;
        this.size = size;
        this.exchange = new Exchange(size);
    }

    int number() {
        return number;
    }

    void enter(Visit visit) {
        if (!visit.cores().isEmpty()) {
            ranksByCores.merge(visit.cores(), 1, Integer::sum);
        }
    }

    /** Fails the pending fence and every later one. */
    void lose(int rank, String cause) {
        exchange.lose(rank, cause);
    }

    void leave(Visit visit, String cause) {
        lose(visit.rank(), cause);
        left.set(visit.rank());
    }

    /** Notes that a new process waits in the next round for the ranks of this one. */
    void noteReplacement() {
        hasReplacement = true;
    }

    boolean hasReplacement() {
        return hasReplacement;
    }

    boolean isEvicted(Visit visit) {
        return evicted.get(visit.rank());
    }

    /** The links of a paused rank may have no room for the news, and this line has. Each survivor reports an eviction. */
    void tellEvicted(Visit victim, int evictor) {
        if (!evicted.get(victim.rank())) {
            evicted.set(victim.rank());
            victim.tellDeath(victim.rank(), "was evicted by rank " + evictor);
        }
    }

    boolean isOver() {
        return left.cardinality() == size;
    }

    void answer(Visit visit, PmiLine request) {
        switch (request.command()) {
            case "get_maxes" ->
                visit.send(PmiLine.of("maxes")
                        .with("kvsname_max", 256)
                        .with("keylen_max", 64)
                        .with("vallen_max", 1024));
            case "get_appnum" -> visit.send(PmiLine.of("appnum").with("appnum", 0));
            case "get_universe_size" -> visit.send(PmiLine.of("universe_size").with("size", size));
            case "get_my_kvsname" -> visit.send(PmiLine.of("my_kvsname").with("kvsname", "yonder"));
            case "put" -> visit.send(put(request));
            case "get" -> visit.send(get(request));
            case "barrier_in" -> {
                var _ = exchange.arrive(visit.rank()).whenComplete((_, lost) -> visit.send(barrierOut(visit, lost)));
            }
            case "barrier_give_up" -> {
                WaitTimeoutException timeout = new WaitTimeoutException(name(exchange.missing()));
                exchange.expire(timeout);
                visit.send(barrierOut(visit, timeout));
            }
            default -> visit.send(PmiLine.of("error").refusing("there is no command " + request.command()));
        }
    }

    private PmiLine put(PmiLine request) {
        PmiLine reply = PmiLine.of("put_result");
        return exchange.put(request.field("key"), request.field("value")) ? reply : reply.refusing("the key is taken");
    }

    private PmiLine get(PmiLine request) {
        PmiLine reply = PmiLine.of("get_result");
        String value = exchange.get(request.field("key"));
        return value == null ? reply.refusing("it was not published") : reply.with("value", value);
    }

    private PmiLine barrierOut(Visit visit, @Nullable Throwable failure) {
        PmiLine reply = PmiLine.of("barrier_out");
        if (failure instanceof PeerFailedException lost) {
            return reply.refusing(String.valueOf(lost.getMessage())).with("lost", lost.rank());
        }
        if (failure != null) {
            return reply.refusing(String.valueOf(failure.getMessage())).with("late", 1);
        }
        Integer neighbours = ranksByCores.get(visit.cores());
        return neighbours == null ? reply : reply.with("neighbours", neighbours);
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
}
