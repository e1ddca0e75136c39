package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.Aside;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.status.StatusSource;
import dev.yonder.internal.transport.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The job in which a process or a thread began, and those that admissions have brought it into since. Thread-safe. */
final class Lineage implements StatusSource {
    private final Rank first;
    private final Transports transports;
    private final FailurePolicy policy;

    // Guarded by this.
    private final List<Rank> open = new ArrayList<>();
    private final List<Door> doors = new ArrayList<>();
    private boolean ended;
    private boolean evicted;

    Lineage(Rank first, Transports transports, FailurePolicy policy) {
        this.first = first;
        this.transports = transports;
        this.policy = policy;
        open.add(first);
    }

    Rank first() {
        return first;
    }

    /** The line to whatever started this process. */
    Bootstrap origin() {
        return first.bootstrap();
    }

    String memoryDomain() {
        return transports.memoryDomain();
    }

    /** Collective. The rank must be {@linkplain #adopt adopted} or stopped. */
    Rank join(MergedBootstrap bootstrap) {
        FailurePolicy own = policy.forAdmittedJob();
        Rank rank = Rank.join(bootstrap, first.engine().settings(), transports, own);
        if (own instanceof Guest guest) {
            rank.leaving().onClose(guest::awaitThreads);
        }
        bootstrap.joined();
        return rank;
    }

    void adopt(Rank rank) {
        synchronized (this) {
            if (ended) {
                throw new IllegalStateException("rank " + first.engine().rank() + " has left the job");
            }
            open.add(rank);
            rank.belongTo(this);
        }
        RingWatch.start(rank.engine());
    }

    /** The newest job comes first. */
    @Override
    public List<List<String>> statusOfJobs() {
        List<Rank> ranks;
        synchronized (this) {
            ranks = List.copyOf(open);
        }
        return ranks.reversed().stream().map(Rank::statusOfAll).toList();
    }

    /** Closes a door with the last job, unless it is closed sooner. */
    void keep(Door door) {
        synchronized (this) {
            doors.removeIf(earlier -> earlier.lobby().isClosed());
            doors.add(door);
        }
        closeDoorsIfIdle();
    }

    /** A rendezvous closes with its job. If that job has admitted others, this takes its address over for the larger one. */
    void keepListeningAfter(Rank left) {
        Rank larger;
        synchronized (this) {
            larger = ended || open.isEmpty() ? null : open.getLast();
        }
        if (larger != null
                && left.bootstrap().lobby() != null
                && larger.engine().rank() < larger.veterans()) {
            Settings settings = left.engine().settings();
            try {
                Door.open(larger, Admissions.addressOf(settings), settings.text(Setting.RENDEZVOUS_SECRET));
            } catch (YonderException | IllegalStateException takenOrEnded) {
                // Leaving has succeeded. The next admission tries again, and reports what is wrong.
            }
        }
    }

    /** The open door at an address, if this process has one. */
    synchronized @Nullable Door doorAt(String address) {
        return doors.stream()
                .filter(door -> door.address().equals(address) && !door.lobby().isClosed())
                .findFirst()
                .orElse(null);
    }

    void stopped(Rank rank) {
        synchronized (this) {
            open.remove(rank);
            evicted |= rank.isEvicted();
        }
        closeDoorsIfIdle();
    }

    private void closeDoorsIfIdle() {
        List<Door> idle;
        synchronized (this) {
            if (!open.isEmpty() || doors.isEmpty()) {
                return;
            }
            idle = List.copyOf(doors);
            doors.clear();
        }
        idle.forEach(Door::close);
    }

    /** The open jobs that admissions have formed. */
    synchronized List<Rank> admitted() {
        List<Rank> admitted = new ArrayList<>(open);
        admitted.remove(first);
        return admitted;
    }

    /** Whether any of the jobs has put this rank out. */
    synchronized boolean isEvicted() {
        return evicted || open.stream().anyMatch(Rank::isEvicted);
    }

    private synchronized List<Rank> end() {
        ended = true;
        return List.copyOf(open);
    }

    /** Leaves every job that is open, all at once: a peer may be waiting for this rank in any of them. */
    void leave() {
        List<Rank> ranks = end();
        if (ranks.size() <= 1) {
            ranks.forEach(Rank::leave);
            return;
        }
        List<CompletableFuture<?>> leavings = new ArrayList<>();
        for (Rank rank : ranks) {
            leavings.add(Aside.start("yonder-leaving", Executors.callable(rank::leave)));
        }
        Simulation simulation = first.engine().simulation();
        if (simulation != null) {
            simulation.resting();
        }
        try {
            CompletableFuture.allOf(leavings.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw ThreadJob.unchecked(Objects.requireNonNull(e.getCause()));
        }
    }

    /** Frees every job that is open. Their other ranks see this one die. */
    void stop() {
        for (Rank rank : end()) {
            rank.stop(false);
        }
    }

    /** Makes the waits of every open job throw. */
    void halt(Throwable cause) {
        for (Rank rank : end()) {
            rank.engine().halt(cause);
        }
    }
}
