package dev.yonder.internal.bootstrap.server;

import dev.yonder.internal.bootstrap.pmi.PmiLine;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;

/** Tells the ranks of a rendezvous that one of them has ended the job. Callers hold the service's monitor. */
final class AbortNotices {
    /** How long to wait for the guests' acknowledgements. Only a paused guest takes this long. */
    private static final long GUEST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final PmiService service;
    private final Collection<RankSession> joined;
    private final BitSet heard = new BitSet();

    /** The collection is a live view of the service's sessions, and the service notifies its monitor when one ends. */
    AbortNotices(PmiService service, Collection<RankSession> joined) {
        this.service = service;
        this.joined = joined;
    }

    /**
     * Tells the guests first, whose processes live on, so that they know the reason before they see the others die.
     * Rank 0 is told last, since the server ends with it.
     */
    void announce(int rank, int status, String reason) {
        PmiLine notice = PmiLine.of("aborted")
                .with("rank", rank)
                .with("exitcode", status)
                .withText("reason", reason);
        joined.stream().filter(RankSession::guest).forEach(session -> session.send(notice));
        awaitGuests();
        joined.stream()
                .filter(session -> !session.guest())
                .sorted(Comparator.comparingInt(RankSession::rank).reversed())
                .forEach(session -> session.send(notice));
    }

    void heardBy(RankSession guest) {
        heard.set(guest.rank());
        service.notifyAll();
    }

    private void awaitGuests() {
        long deadline = System.nanoTime() + GUEST_PATIENCE_NANOS;
        try {
            while (joined.stream().anyMatch(session -> session.guest() && !heard.get(session.rank()))
                    && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(service, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
