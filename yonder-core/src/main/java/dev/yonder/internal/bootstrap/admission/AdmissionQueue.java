package dev.yonder.internal.bootstrap.admission;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** The groups of newcomers that wait for admission, in the order in which they came. Thread-safe. */
public final class AdmissionQueue {
    private final Queue<Applicant> waiting = new ConcurrentLinkedQueue<>();
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    /** A waiting group: its number of ranks, and the connection to its leader. */
    public record Applicant(int ranks, LeaderConnection connection) {}

    /** Adds a group, which waits until it is taken or its connection ends. */
    public void add(int ranks, LeaderConnection connection) {
        Applicant applicant = new Applicant(ranks, connection);
        connection.onNews(() -> waiting.remove(applicant));
        waiting.add(applicant);
        if (connection.hasEnded()) {
            waiting.remove(applicant);
        }
        watchers.forEach(Runnable::run);
    }

    /** The number of ranks that wait. */
    public int ranks() {
        return waiting.stream().mapToInt(Applicant::ranks).sum();
    }

    /** Takes the first groups until they have {@code enough} ranks, or none if fewer than {@code least} wait. */
    public synchronized List<Applicant> take(int least, int enough) {
        List<Applicant> taken = new ArrayList<>();
        int ranks = 0;
        for (Applicant next : waiting) {
            if (ranks < enough) {
                taken.add(next);
                ranks += next.ranks();
            }
        }
        if (ranks < least) {
            return List.of();
        }
        waiting.removeAll(taken);
        return taken;
    }

    /** Registers an action that runs, with no lock held, whenever a group arrives or the queue closes. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    public void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    /** Notes that nobody can come any more. */
    public void close() {
        closed = true;
        watchers.forEach(Runnable::run);
    }

    public boolean isClosed() {
        return closed;
    }
}
