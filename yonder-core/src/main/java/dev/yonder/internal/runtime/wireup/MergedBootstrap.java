package dev.yonder.internal.runtime.wireup;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.pmi.SecretChallenge;
import dev.yonder.internal.platform.Cores;
import dev.yonder.internal.platform.Linux;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Starts a rank of the job that an admission forms. Each fence gives every rank all that was put, so no server is needed. */
public final class MergedBootstrap implements Bootstrap {
    private static final String MEMORY = "memory";
    private static final String LOOPBACK = "loopback";
    private static final String CORES = "cores";

    private final MergeTerms terms;
    private final int rank;
    private final SecretChallenge secret;
    private final Bootstrap origin;
    private final Map<String, String> unsent = new HashMap<>();
    private final Map<String, String> published = new ConcurrentHashMap<>();
    private final boolean singleMachine;
    private final boolean sharesMemory;
    private final int ranksOnMachine;

    /**
     * Runs a fence over the old jobs. It is dropped once the rank has joined, so that a job does not keep its
     * predecessors from being collected.
     */
    private UnaryOperator<Map<String, String>> exchange;

    /** Collective: the ranks tell each other where they are. */
    public MergedBootstrap(
            MergeTerms terms,
            int rank,
            String secret,
            Bootstrap origin,
            String memoryDomain,
            boolean wasSingleMachine,
            UnaryOperator<Map<String, String>> exchange) {
        this.terms = terms;
        this.rank = rank;
        this.secret = new SecretChallenge(secret);
        this.origin = origin;
        this.exchange = exchange;
        String loopback = Linux.loopbackDomain();
        put(MEMORY, memoryDomain);
        put(LOOPBACK, loopback.isEmpty() && terms.loopback() && wasSingleMachine ? "this machine" : loopback);
        put(CORES, Cores.identity());
        fence();
        this.sharesMemory = ranksWithOwn(MEMORY) == size();
        this.singleMachine = ranksWithOwn(LOOPBACK) == size();
        this.ranksOnMachine = Math.max(1, ranksWithOwn(CORES));
        if (rank >= veterans()
                && !get(rank, MEMORY).equals(get(0, MEMORY))
                && (TransportSelector.isSimulated(get(rank, MEMORY))
                        || TransportSelector.isSimulated(get(0, MEMORY)))) {
            throw new IllegalArgumentException("a simulated job admits only ranks of its own simulated network");
        }
    }

    private int ranksWithOwn(String key) {
        String own = get(rank, key);
        return own.isEmpty()
                ? 0
                : (int) IntStream.range(0, size())
                        .filter(other -> get(other, key).equals(own))
                        .count();
    }

    /** Names the job among all that admissions have formed. */
    public String name() {
        return terms.nonce();
    }

    public synchronized void joined() {
        exchange = _ -> {
            throw new IllegalStateException("the job has started");
        };
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return terms.size();
    }

    @Override
    public int veterans() {
        return terms.veterans();
    }

    @Override
    public int ranksOnMachine() {
        return ranksOnMachine;
    }

    @Override
    public boolean singleMachine() {
        return singleMachine;
    }

    @Override
    public boolean startsRanksTogether() {
        return sharesMemory;
    }

    @Override
    public boolean looksUpLocally() {
        return true;
    }

    @Override
    public byte[] secretFrom(byte[] salt) {
        return secret.derive(salt);
    }

    @Override
    public synchronized void put(String key, String value) {
        unsent.put(rank + "-" + key, value);
    }

    @Override
    public synchronized void fence() {
        published.putAll(exchange.apply(Map.copyOf(unsent)));
        unsent.clear();
    }

    @Override
    public String get(int owner, String key) {
        String value = published.get(owner + "-" + key);
        if (value == null) {
            throw new YonderException("rank " + owner + " has not published " + key);
        }
        return value;
    }

    /** No launcher knows all of these ranks, so they watch each other in a ring. */
    @Override
    public void watch(DeathListener listener) {}

    /** Ends the processes that were started with this one. The job's other ranks have heard of it from this rank. */
    @Override
    public void abort(int status, String reason) {
        origin.abort(status, reason);
    }

    @Override
    public void close() {}
}
