package dev.yonder.internal.transport.tcp;

import java.util.Arrays;
import java.util.Comparator;

/**
 * A lane's open connections. A few are read directly, which saves a selection per message and spares the sender the
 * kernel's call into the selector; they are watched only while a thread is about to sleep. Many are always watched.
 */
final class Connections {
    static final int MOST_READ_DIRECTLY = 3;

    private final int cap;
    /** Replaced on each change, since a receiver may abandon links in the middle of a loop over them. */
    private Connection[] open = {};

    private boolean armed;

    Connections(int cap) {
        this.cap = cap;
    }

    int count() {
        return open.length;
    }

    boolean areFew() {
        return open.length <= MOST_READ_DIRECTLY;
    }

    boolean selectsReads() {
        return armed || !areFew();
    }

    void add(Connection connection) {
        open = Arrays.copyOf(open, open.length + 1);
        open[open.length - 1] = connection;
        connection.updateInterest();
        updateInterests();
    }

    void remove(Connection connection) {
        connection.close();
        open = Arrays.stream(open).filter(other -> !other.equals(connection)).toArray(Connection[]::new);
        updateInterests();
    }

    void arm(boolean armed) {
        this.armed = armed;
        updateInterests();
    }

    void readAll() {
        for (Connection connection : open) {
            connection.read();
        }
    }

    /** Checks each connection, and starts to close those above the cap that have been idle the longest. */
    void inspect() {
        int excess = -cap;
        for (Connection connection : open) {
            connection.inspect();
        }
        for (Connection connection : open) {
            excess += connection.isEnding() ? 0 : 1;
        }
        if (excess > 0) {
            Arrays.stream(open)
                    .filter(Connection::isIdle)
                    .sorted(Comparator.comparingLong(Connection::unusedNanos).reversed())
                    .limit(excess)
                    .forEach(connection -> connection.end(CloseReason.IDLE));
        }
    }

    /** Nothing changes for connections that were many and still are. */
    private void updateInterests() {
        if (open.length <= MOST_READ_DIRECTLY + 1) {
            for (Connection connection : open) {
                connection.updateInterest();
            }
        }
    }
}
