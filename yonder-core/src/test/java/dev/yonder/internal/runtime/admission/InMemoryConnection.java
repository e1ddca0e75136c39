package dev.yonder.internal.runtime.admission;

import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.bootstrap.admission.LeaderConnection;

/** One end of a line between two threads, which keeps sockets and their timing out of a simulated run. */
final class InMemoryConnection extends LeaderConnection {
    private final Runnable beforeSending;
    private InMemoryConnection other = this;

    private InMemoryConnection(Runnable beforeSending) {
        this.beforeSending = beforeSending;
    }

    /** Puts a group in the queue, and gives its end. The action runs before each message that the group sends. */
    static LeaderConnection apply(AdmissionQueue admissionQueue, int ranks, Runnable beforeSending) {
        InMemoryConnection applicant = new InMemoryConnection(beforeSending);
        applicant.other = new InMemoryConnection(() -> {});
        applicant.other.other = applicant;
        admissionQueue.add(ranks, applicant.other);
        return applicant;
    }

    @Override
    public void send(byte[] message) {
        beforeSending.run();
        if (!hasEnded()) {
            other.arrived(message);
        }
    }

    @Override
    public void close() {
        ended(null);
        other.ended(null);
    }
}
