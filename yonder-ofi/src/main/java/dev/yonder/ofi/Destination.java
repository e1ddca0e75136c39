package dev.yonder.ofi;

import java.util.ArrayDeque;

/** A peer in the address vector, and the operations for it that the provider had no room for. */
final class Destination {
    final long address;
    final ArrayDeque<Operation> backlog = new ArrayDeque<>();

    /** How many of its operations the provider has. */
    int posted;

    boolean disconnected;

    /** When operations that have not completed after a disconnect count as cancelled. */
    long givenUpNanos;

    Destination(long address) {
        this.address = address;
    }
}
