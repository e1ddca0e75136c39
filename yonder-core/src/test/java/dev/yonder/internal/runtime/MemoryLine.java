package dev.yonder.internal.runtime;

import dev.yonder.internal.bootstrap.lobby.Line;
import dev.yonder.internal.bootstrap.lobby.Lobby;

/** One end of a line between two threads, which keeps sockets and their timing out of a simulated run. */
final class MemoryLine extends Line {
    private final Runnable beforeSending;
    private MemoryLine other = this;

    private MemoryLine(Runnable beforeSending) {
        this.beforeSending = beforeSending;
    }

    /** Puts a group in the lobby, and gives its end. The action runs before each message that the group sends. */
    static Line apply(Lobby lobby, int ranks, Runnable beforeSending) {
        MemoryLine applicant = new MemoryLine(beforeSending);
        applicant.other = new MemoryLine(() -> {});
        applicant.other.other = applicant;
        lobby.add(ranks, applicant.other);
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
