package dev.yonder.internal.bootstrap.server;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.common.Exchange;
import dev.yonder.internal.bootstrap.pmi.PmiLine;
import dev.yonder.internal.bootstrap.pmi.PmiStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of PMI-1. Under a launcher a process may join again after it has left; the n-th visits of all ranks form one
 * round, with keys and fences of its own.
 */
public final class PmiService {
    private static final int MOST_RANKS_NAMED = 16;
    private static final long PREDECESSOR_NANOS = 1_000_000_000;

    /** It is waited out only for a guest that is paused. */
    private static final long GUEST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final int size;
    private final Owner owner;
    private final boolean oneRound;
    private final int[] visits;
    private final Map<Integer, Round> rounds = new HashMap<>();
    private final Map<Integer, Visit> joined = new HashMap<>();
    private final Map<Integer, String> exits = new LinkedHashMap<>();
    private final Map<Integer, String> placesOfExit = new ConcurrentHashMap<>();
    private final Map<Integer, String> deaths = new LinkedHashMap<>();
    private final BitSet heardOfAbort = new BitSet();

    /** The ranks whose line has ended without leaving. */
    private final BitSet cutOff = new BitSet();

    private record Round(int number, Exchange exchange, BitSet left, Map<String, Integer> ranksByCores) {}

    private record Visit(int rank, Round round, PmiStream stream, String cores, boolean guest) {}

    /** The launcher or the rank that runs the server. */
    public interface Owner {
        void aborted(int rank, int status, String reason);

        /** The line of a rank that had not left has ended. A launcher waits for the exit, which says more. */
        default void hungUp(int rank) {}

        /** The job has put out a rank, whose process may be paused. */
        default void evicted(int rank) {}

        /** Whether a process that dies is started again. */
        default boolean replacesRanks() {
            return false;
        }

        /** Serves a newcomer until its stream ends. A launcher takes none. */
        default void applied(PmiLine application, PmiStream stream) throws IOException {}

        /** Answers {@code yonder status}. A launcher is not asked. */
        default void askedForStatus(PmiStream stream) throws IOException {}
    }

    /** With {@code oneRound}, a rank that comes back is told to try again, since a new server will serve it. */
    public PmiService(int size, boolean oneRound, Owner owner) {
        this.size = size;
        this.oneRound = oneRound;
        this.owner = owner;
        this.visits = new int[size];
    }

    /** Answers one rank until its stream ends. */
    void serve(int rank, PmiStream stream) throws IOException {
        PmiLine init = stream.read();
        if (init == null) {
            return;
        }
        if (init.command().equals("exiting")) {
            placesOfExit.put(rank, init.text("place"));
            return;
        }
        if (init.command().equals("status")) {
            owner.askedForStatus(stream);
            return;
        }
        if (init.command().equals("apply")) {
            owner.applied(init, stream);
            return;
        }
        Visit visit = begin(rank, init, stream);
        try {
            // A refused process hangs up first, or it would take the end of the stream for the launcher's death.
            for (PmiLine request = stream.read(); visit != null && request != null; request = stream.read()) {
                answer(visit, request);
            }
        } finally {
            if (visit != null && isCurrent(visit)) {
                owner.hungUp(rank);
                noteEnd(visit);
            }
        }
    }

    /** Whether the rank has joined and not left. */
    public synchronized boolean isJoined(int rank) {
        return joined.containsKey(rank);
    }

    /** The ranks that have left, and whose processes still run. */
    public synchronized BitSet lingering() {
        BitSet ranks = new BitSet();
        for (int rank = 0; rank < size; rank++) {
            ranks.set(rank, visits[rank] > 0 && !isJoined(rank) && !exits.containsKey(rank));
        }
        return ranks;
    }

    /** Where the rank has said that it calls {@code System.exit}. */
    public Optional<String> placeOfExit(int rank) {
        return Optional.ofNullable(placesOfExit.get(rank));
    }

    /** Fails the fences that need the rank and, unless it had left in good order, tells the others. */
    public synchronized void exited(int rank, String cause) {
        exits.put(rank, cause);
        if (joined.remove(rank) != null || visits[rank] == 0) {
            deaths.put(rank, cause);
            joined.values().forEach(visit -> tellDeath(visit, rank, cause));
        }
        rounds.values().forEach(round -> round.exchange().lose(rank, cause));
        notifyAll();
    }

    /** Like {@link #exited}, but only for the round that the rank was in. A new process takes its place in the next. */
    public synchronized void replaced(int rank, String cause) {
        placesOfExit.remove(rank);
        Visit last = joined.get(rank);
        if (last != null) {
            depart(last, cause);
            joined.values().stream()
                    .filter(visit -> visit.round().number() == last.round().number())
                    .forEach(visit -> tellDeath(visit, rank, cause));
        }
    }

    private synchronized void noteEnd(Visit visit) {
        if (isCurrent(visit)) {
            cutOff.set(visit.rank());
        }
    }

    /**
     * Tells every rank to end. Guests come first, or they would see the other processes die before they knew why. Of the
     * others rank 0 comes last, since the server ends with it.
     */
    public synchronized void announceAbort(int rank, int status, String reason) {
        PmiLine notice = PmiLine.of("aborted")
                .with("rank", rank)
                .with("exitcode", status)
                .withText("reason", reason);
        joined.values().stream().filter(Visit::guest).forEach(visit -> send(visit, notice));
        awaitGuests();
        joined.values().stream()
                .filter(visit -> !visit.guest())
                .sorted(Comparator.comparingInt(Visit::rank).reversed())
                .forEach(visit -> send(visit, notice));
    }

    private synchronized void awaitGuests() {
        long deadline = System.nanoTime() + GUEST_PATIENCE_NANOS;
        try {
            while (joined.values().stream().anyMatch(visit -> visit.guest() && !heardOfAbort.get(visit.rank()))
                    && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits until every rank that joined has left or died. An interrupt stays set and does not end the wait. */
    public synchronized void awaitEmpty() {
        boolean interrupted = false;
        while (!joined.isEmpty()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean isCurrent(Visit visit) {
        return visit.equals(joined.get(visit.rank()));
    }

    private synchronized @Nullable Visit begin(int rank, PmiLine init, PmiStream stream) throws IOException {
        PmiLine reply = PmiLine.of("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1);
        if (size == 0) {
            stream.write(refuse(reply, "a running job listens there, for newcomers only")
                    .with("again", 1));
            return null;
        }
        if (owner.replacesRanks() && isJoined(rank) && cutOff.get(rank)) {
            // The last process's greeting came after the news of its death.
            replaced(rank, "ended while it joined");
        }
        if (oneRound) {
            awaitPredecessor(rank);
        }
        String objection = objection(rank, init);
        if (objection != null) {
            // At a rendezvous, the replacement of a dead rank waits until the survivors meet again.
            boolean waits = oneRound && exits.containsKey(rank);
            stream.write(waits ? refuse(reply, objection).with("again", 1) : refuse(reply, objection));
            return null;
        }
        if (oneRound && visits[rank] > 0) {
            stream.write(
                    refuse(reply, "the job before this one is still ending").with("again", 1));
            return null;
        }
        String cores = init.has("cores") ? init.text("cores") : "";
        Visit visit = new Visit(
                rank, rounds.computeIfAbsent(visits[rank]++, this::newRound), stream, cores, init.has("guest"));
        if (!cores.isEmpty()) {
            visit.round().ranksByCores().merge(cores, 1, Integer::sum);
        }
        joined.put(rank, visit);
        cutOff.clear(rank);
        stream.write(owner.replacesRanks() && exits.isEmpty() ? reply.with("replaces", 1) : reply);
        deaths.forEach((dead, cause) -> tellDeath(visit, dead, cause));
        return visit;
    }

    /** A replacement may be quicker than the thread that finds the dead process's line ended. */
    private synchronized void awaitPredecessor(int rank) throws InterruptedIOException {
        long deadline = System.nanoTime() + PREDECESSOR_NANOS;
        try {
            while (isJoined(rank) && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    private @Nullable String objection(int rank, PmiLine init) {
        if (init.has("size") && init.number("size") != size) {
            return "rank " + rank + " was told of " + init.number("size") + " ranks, and rank 0 of " + size;
        }
        if (rank < 0 || rank >= size) {
            return "there is no rank " + rank + " among " + size;
        }
        if (exits.containsKey(rank)) {
            return "rank " + rank + " is not free: an earlier process with that rank " + exits.get(rank);
        }
        return isJoined(rank) ? "rank " + rank + " is not free: it has joined already, and has not left" : null;
    }

    private Round newRound(int number) {
        Exchange exchange = new Exchange(size);
        exits.forEach(exchange::lose);
        return new Round(number, exchange, new BitSet(), new HashMap<>());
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
                var _ = exchange.arrive(visit.rank()).whenComplete((_, lost) -> send(visit, barrierOut(visit, lost)));
            }
            case "barrier_give_up" -> {
                WaitTimeoutException timeout = new WaitTimeoutException(name(exchange.missing()));
                exchange.expire(timeout);
                send(visit, barrierOut(visit, timeout));
            }
            case "abort" -> {
                String reason = request.has("reason") ? request.text("reason") : "no reason was given";
                owner.aborted(visit.rank(), request.number("exitcode"), reason);
            }
            case "heard" -> {
                heardOfAbort.set(visit.rank());
                notifyAll();
            }
            case "evict" -> {
                Visit victim = joined.get(request.number("rank"));
                if (victim != null && victim.round().number() == visit.round().number() && isCurrent(visit)) {
                    owner.evicted(victim.rank());
                }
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

    private static PmiLine barrierOut(Visit visit, @Nullable Throwable failure) {
        PmiLine reply = PmiLine.of("barrier_out");
        if (failure instanceof PeerFailedException lost) {
            return refuse(reply, String.valueOf(lost.getMessage())).with("lost", lost.rank());
        }
        if (failure != null) {
            return refuse(reply, String.valueOf(failure.getMessage())).with("late", 1);
        }
        Integer neighbours = visit.round().ranksByCores().get(visit.cores());
        return neighbours == null ? reply : reply.with("neighbours", neighbours);
    }

    private void leave(Visit visit) {
        if (isCurrent(visit)) {
            depart(visit, "left");
        }
        send(visit, PmiLine.of("finalize_ack"));
    }

    private void depart(Visit visit, String cause) {
        Round round = visit.round();
        joined.remove(visit.rank());
        round.exchange().lose(visit.rank(), cause);
        round.left().set(visit.rank());
        if (round.left().cardinality() == size) {
            rounds.remove(round.number());
        }
        notifyAll();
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
