package dev.yonder.internal.transport.fabric;

/**
 * Opens a link in an order that lets either rank die at any step.
 *
 * <p>UCX pairs two endpoints by messages of its own, its "wireup". Version 1.13 fails an assertion, which aborts the process,
 * if an endpoint is lost while such a message waits for its connection, or is closed while the peer's is on its way. Over tcp
 * it starts the wireup with the first send that cannot go at once. So nothing is sent before the connection stands, and one
 * rank alone starts the wireup, when both have an endpoint and the connection is idle. Other libraries need only the HELLOs,
 * and pay one round trip a peer for the rest.
 *
 * <pre>
 * lower rank            higher rank
 * connect, flush        connect, flush     either may begin; a HELLO makes the other connect
 * HELLO  ------><------ HELLO
 * WIRED  ------------->                    UCX's wireup goes first
 *        <------------- WIRED
 * </pre>
 */
final class Handshake {
    /** Stands for no record. */
    static final int NOTHING = 0;

    private final boolean leads;
    private boolean helloSent;
    private boolean helloSeen;
    private boolean wiredSent;
    private boolean wiredSeen;

    Handshake(boolean leads) {
        this.leads = leads;
    }

    /** Notes a record of the peer's. */
    void saw(int kind) {
        helloSeen |= kind == RecordFormat.HELLO;
        wiredSeen |= kind == RecordFormat.WIRED;
    }

    /** Gives the kind of the record that is due, which the caller sends on its connected endpoint. */
    int next() {
        if (!helloSent) {
            helloSent = true;
            return RecordFormat.HELLO;
        } else if (!wiredSent && (leads ? helloSeen : wiredSeen)) {
            wiredSent = true;
            return RecordFormat.WIRED;
        }
        return NOTHING;
    }

    boolean isOver() {
        return wiredSent && wiredSeen;
    }
}
