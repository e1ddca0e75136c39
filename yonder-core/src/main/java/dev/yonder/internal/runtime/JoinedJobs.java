package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.observe.status.StatusSource;
import dev.yonder.internal.runtime.failure.RingFailureDetector;
import dev.yonder.internal.runtime.wireup.MergedBootstrap;
import dev.yonder.internal.runtime.wireup.TransportSelector;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that one process or thread is a rank of: the one in which it started, and those that admissions have formed
 * since. Thread-safe.
 */
public final class JoinedJobs implements StatusSource {
    private final Rank first;
    private final TransportSelector transports;
    private final FailurePolicy policy;

    // Guarded by this.
    private final List<Rank> open = new ArrayList<>();
    private final List<AdmissionPort> ports = new ArrayList<>();
    private boolean ended;
    private boolean evicted;

    JoinedJobs(Rank first, TransportSelector transports, FailurePolicy policy) {
        this.first = first;
        this.transports = transports;
        this.policy = policy;
        open.add(first);
    }

    Rank first() {
        return first;
    }

    /** The bootstrap of the first job, which is connected to whatever started this process. */
    public Bootstrap origin() {
        return first.bootstrap();
    }

    public String memoryDomain() {
        return transports.memoryDomain();
    }

    /**
     * Joins the job that an admission forms. Collective. The caller must {@linkplain #adopt adopt} or stop the new
     * rank.
     */
    public Rank join(MergedBootstrap bootstrap) {
        FailurePolicy own = policy.forAdmittedJob();
        Rank rank = Rank.join(bootstrap, first.engine().settings(), transports, own);
        if (own instanceof GuestPolicy guest) {
            rank.finalization().onClose(guest::awaitThreads);
        }
        bootstrap.joined();
        return rank;
    }

    public void adopt(Rank rank) {
        synchronized (this) {
            if (ended) {
                throw new IllegalStateException("rank " + first.engine().rank() + " has left the job");
            }
            open.add(rank);
            rank.belongTo(this);
        }
        RingFailureDetector.start(rank.engine());
    }

    /** Returns the status of each open job, the newest first. */
    @Override
    public List<List<String>> statusOfJobs() {
        List<Rank> ranks;
        synchronized (this) {
            ranks = List.copyOf(open);
        }
        return ranks.reversed().stream().map(Rank::statusOfAll).toList();
    }

    /** Keeps a port open until the last job ends, unless it is closed sooner. */
    void keep(AdmissionPort port) {
        synchronized (this) {
            ports.removeIf(earlier -> earlier.admissionQueue().isClosed());
            ports.add(port);
        }
        closePortsIfIdle();
    }

    /**
     * A rendezvous closes with its job. If that job has admitted newcomers, this reopens its address for the larger
     * job.
     */
    void keepListeningAfter(Rank left) {
        Rank larger;
        synchronized (this) {
            larger = ended || open.isEmpty() ? null : open.getLast();
        }
        if (larger != null
                && left.bootstrap().admissionQueue() != null
                && larger.engine().rank() < larger.veterans()) {
            Settings settings = left.engine().settings();
            try {
                AdmissionPort.open(larger, AdmissionPort.addressOf(settings), settings.text(Setting.RENDEZVOUS_SECRET));
            } catch (YonderException | IllegalStateException takenOrEnded) {
                // Leaving has succeeded. The next admission tries again, and reports what is wrong.
            }
        }
    }

    /** Returns this process's open port at an address, or null. */
    public synchronized @Nullable AdmissionPort portAt(String address) {
        return ports.stream()
                .filter(port ->
                        port.address().equals(address) && !port.admissionQueue().isClosed())
                .findFirst()
                .orElse(null);
    }

    void stopped(Rank rank) {
        synchronized (this) {
            open.remove(rank);
            evicted |= rank.isEvicted();
        }
        closePortsIfIdle();
    }

    private void closePortsIfIdle() {
        List<AdmissionPort> idle;
        synchronized (this) {
            if (!open.isEmpty() || ports.isEmpty()) {
                return;
            }
            idle = List.copyOf(ports);
            ports.clear();
        }
        idle.forEach(AdmissionPort::close);
    }

    /** The open jobs that admissions have formed. */
    public synchronized List<Rank> admitted() {
        List<Rank> admitted = new ArrayList<>(open);
        admitted.remove(first);
        return admitted;
    }

    /** Whether any of the jobs has evicted this rank. */
    public synchronized boolean isEvicted() {
        return evicted || open.stream().anyMatch(Rank::isEvicted);
    }

    private synchronized List<Rank> end() {
        ended = true;
        return List.copyOf(open);
    }

    /** Leaves every job that is open, all at once: a peer may be waiting for this rank in any of them. */
    public void leave() {
        List<Rank> ranks = end();
        if (ranks.size() <= 1) {
            ranks.forEach(Rank::leave);
            return;
        }
        List<CompletableFuture<?>> leavings = new ArrayList<>();
        for (Rank rank : ranks) {
            leavings.add(BackgroundTask.start("yonder-leaving", Executors.callable(rank::leave)));
        }
        Simulation simulation = first.engine().simulation();
        if (simulation != null) {
            simulation.resting();
        }
        try {
            CompletableFuture.allOf(leavings.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw unchecked(Objects.requireNonNull(e.getCause()));
        }
    }

    /** Frees every job that is open. Their other ranks see this one die. */
    public void stop() {
        for (Rank rank : end()) {
            rank.stop(false);
        }
    }

    /** Makes the waits of every open job throw. */
    public void halt(Throwable cause) {
        for (Rank rank : end()) {
            rank.engine().halt(cause);
        }
    }

    /** Returns a runtime exception as it is and wraps a checked one. An {@code Error} is thrown. */
    public static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked
                ? unchecked
                : new YonderException(failure.toString(), failure);
    }
}
